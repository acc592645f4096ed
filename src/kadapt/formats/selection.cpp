#include "kadapt/formats/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "kadapt/core/errors.hpp"
#include "kadapt/core/settings.hpp"
#include "kadapt/formats/cells.hpp"

namespace kadapt {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 2> kSuffixes{
    {{"_re", "_im"}, {"_real", "_imag"}}};

class Names {
 public:
  explicit Names(const Layout& layout) : layout_(layout), variables_(variables_of(layout)) {
    for (std::size_t i = 0; i < variables_.size(); ++i) {
      exact_.emplace(variables_[i].name, i);
      lower_.emplace(lower_case(variables_[i].name), i);
    }
  }

  const std::vector<Variable>& all() const { return variables_; }

  std::optional<Variable> find(std::string_view spelled) const {
    const std::string name(trim_cell(spelled));
    if (exact_.contains(name)) return variables_[exact_.at(name)];
    if (lower_.count(lower_case(name)) == 1)
      return variables_[lower_.find(lower_case(name))->second];
    // One part of a complex signal, or a column by number.
    const auto& columns = layout_.columns;
    Index at = std::ranges::find(columns, lower_case(name),
                                 [](const Column& c) { return lower_case(c.name); }) -
               columns.begin();
    const double number = parse_number(name).value_or(0);
    if (at == std::ssize(columns) && number >= 1 && number <= double(at) &&
        number == std::floor(number)) {
      at = Index(number) - 1;
    }
    if (at == std::ssize(columns)) return std::nullopt;
    return Variable{columns[at].name, columns[at].kind, at};
  }

  Variable require(std::string_view name) const {
    if (const auto found = find(name)) return *found;
    std::vector<std::string> known;
    for (const Variable& variable : variables_) known.push_back(variable.name);
    throw_unknown("column", name, known);
  }

  /// "y_re,y_im" names the complex y.
  std::vector<Variable> require_all(const std::vector<std::string>& names) const {
    std::vector<Variable> found;
    for (const std::string& name : names) {
      const Variable next = require(name);
      const auto whole = std::ranges::find_if(variables_, [&](const Variable& v) {
        return !found.empty() && !found.back().complex() && v.real == found.back().real &&
               v.imaginary == next.real;
      });
      if (whole == variables_.end()) {
        found.push_back(next);
      } else {
        found.back() = *whole;
      }
    }
    return found;
  }

 private:
  const Layout& layout_;
  std::vector<Variable> variables_;
  std::map<std::string, std::size_t> exact_;
  std::multimap<std::string, std::size_t> lower_;
};

bool overlap(const Variable& a, const Variable& b) {
  return a.real == b.real || a.real == b.imaginary || a.imaginary == b.real;
}

Variable choose_target(const Names& names, const Layout& layout, const std::string& target) {
  if (const auto whole = names.find(target); whole && !target.empty()) return *whole;
  if (!target.empty()) {
    const auto pieces = split(target, ',');
    const auto found = names.require_all({pieces.begin(), pieces.end()});
    if (found.size() > 1) throw UsageError("there can be only one target");
    return found[0];
  }
  std::vector<Variable> candidates = names.all();
  std::erase_if(candidates, [&](const Variable& v) {
    return v.kind != Column::Kind::number || v.real < layout.second_file;
  });
  if (candidates.empty()) throw DataError("no column holds a signal; name one with --target");
  if (layout.second_file > 0 && candidates.size() > 1) {
    throw UsageError(fmt::format("the second file has {} signals; choose one, as in --target {}",
                                 candidates.size(), candidates[0].name));
  }
  return candidates.back();
}

}  // namespace

std::vector<Variable> variables_of(const Layout& layout) {
  const auto& columns = layout.columns;
  std::multimap<std::string, Index> unpaired;
  for (Index j = 0; j < std::ssize(columns); ++j) unpaired.emplace(lower_case(columns[j].name), j);

  std::vector<Variable> variables;
  std::vector<bool> imaginary(columns.size());
  for (Index j = 0; j < std::ssize(columns); ++j) {
    Variable variable{columns[j].name, columns[j].kind, j};
    const std::string name = lower_case(variable.name);
    for (const auto& [re, im] : kSuffixes) {
      if (!name.ends_with(re)) continue;
      const std::string other = name.substr(0, name.size() - re.size()) + std::string(im);
      if (const auto partner = unpaired.lower_bound(other);
          partner != unpaired.end() && partner->first == other) {
        variable = {variable.name.substr(0, name.size() - re.size()), Column::Kind::number, j,
                    partner->second};
        imaginary[partner->second] = true;
        unpaired.erase(partner);
      }
    }
    if (!variable.name.empty() || variable.complex()) variables.push_back(variable);
  }
  std::erase_if(variables, [&](const Variable& v) { return bool(imaginary[v.real]); });

  std::map<std::string, int> uses;
  for (Variable& variable : variables) {
    if (const int use = ++uses[variable.name]; use > 1) variable.name += fmt::format(".{}", use);
  }
  return variables;
}

std::optional<Variable> find_variable(const Layout& layout, std::string_view name) {
  return Names(layout).find(name);
}

std::vector<std::string> Selection::input_names() const {
  std::vector<std::string> names(inputs.size());
  std::ranges::transform(inputs, names.begin(), &Variable::name);
  return names;
}

Selection select_columns(const Layout& layout, const std::string& target,
                         const std::optional<std::vector<std::string>>& inputs, bool with_target) {
  const Names names(layout);
  Selection selection;
  if (with_target) selection.target = choose_target(names, layout, target);
  const auto is_target = [&](const Variable& v) {
    return with_target && overlap(v, *selection.target);
  };
  if (inputs) {
    selection.inputs = names.require_all(*inputs);
    if (std::ranges::any_of(selection.inputs, is_target)) {
      throw UsageError(fmt::format(
          "'{}' is the target, so it cannot be an input; its past values can, with --target-lags",
          selection.target->name));
    }
    return selection;
  }
  for (const Variable& v : names.all()) {
    const bool in_first_file = layout.second_file == 0 || v.real < layout.second_file;
    if (v.kind == Column::Kind::number && in_first_file && !is_target(v))
      selection.inputs.push_back(v);
  }
  return selection;
}

}  // namespace kadapt
