#pragma once

#include "kadapt/formats/table.hpp"

namespace kadapt {

/// A real or complex signal in a table.
struct Variable {
  std::string name;
  Column::Kind kind;
  Index real;
  /// -1 for a real signal.
  Index imaginary = -1;

  bool complex() const { return imaginary >= 0; }
};

/// The columns of a layout, with each NAME_re and NAME_im made one, and every name unique.
std::vector<Variable> variables_of(const Layout& layout);

/// By name, in any case, or else by number from 1.
std::optional<Variable> find_variable(const Layout& layout, std::string_view name);

/// Which signals are learned from which.
struct Selection {
  std::vector<Variable> inputs{};
  std::optional<Variable> target{};

  std::vector<std::string> input_names() const;
};

/// An empty `target` is the last numeric column. Absent `inputs` are all the other numeric ones or,
/// with two files, those of the first. Throws UsageError for a name that is not there.
Selection select_columns(const Layout& layout, const std::string& target,
                         const std::optional<std::vector<std::string>>& inputs,
                         bool with_target = true);

}  // namespace kadapt
