#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "kadapt/core/types.hpp"

namespace kadapt {

/// An unknown name, a value out of range, or arguments that do not fit together.
class UsageError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// Data or a file that cannot be used.
class DataError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A failure at one row. Each layer restates the row in its caller's terms.
class RowError : public DataError {
 public:
  enum class Kind { bad_sample, diverged };

  RowError(Kind kind, Index row, const std::string& cause);

  Kind kind() const { return kind_; }
  /// Counted from 0, among the rows of the call that failed.
  Index row() const { return row_; }
  const std::string& cause() const { return cause_; }
  RowError after(Index earlier_rows) const { return {kind_, row_ + earlier_rows, cause_}; }

 private:
  Kind kind_;
  Index row_;
  std::string cause_;
};

/// Throws a UsageError that suggests the nearest of the `known` names.
[[noreturn]] void throw_unknown(std::string_view what, std::string_view name,
                                const std::vector<std::string>& known);

/// The item for which `name_of` gives `name`; if there is none, as `throw_unknown`.
template <class Item, class Name>
const Item& find_named(const std::vector<Item>& items, std::string_view what, std::string_view name,
                       const Name& name_of) {
  std::vector<std::string> known;
  for (const Item& item : items) {
    if (std::invoke(name_of, item) == name) return item;
    known.emplace_back(std::invoke(name_of, item));
  }
  throw_unknown(what, name, known);
}

/// Throws a UsageError if `amount` of `what` is more than `limit`.
void require_within_limit(std::string_view what, Index amount, Index limit);

}  // namespace kadapt
