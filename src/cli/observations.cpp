#include "cli/observations.hpp"

#include "cli/resume.hpp"

namespace kadapt::cli {
namespace {

/// The input of a table that has nothing but a signal.
constexpr std::string_view kRowNumber = "row number";

/// The columns of --weights and --offset, in that order.
std::vector<Variable> extra_columns(const Layout& layout, const BatchOptions& batch) {
  std::vector<std::string> names{batch.weights, batch.offset};
  std::erase(names, "");
  return select_columns(layout, "", names, false).inputs;
}

void sort_classes(Observations& data) {
  std::vector<std::string> sorted = data.classes;
  std::ranges::sort(sorted);
  for (double& code : data.y)
    code = double(std::ranges::lower_bound(sorted, data.classes[Index(code)]) - sorted.begin());
  data.classes = sorted;
}

void fill(Observations& data, std::unique_ptr<Table> table, Selection selection,
          const Options& options, bool needs_target) {
  const auto is_complex = std::mem_fn(&Variable::complex);
  if (std::ranges::any_of(selection.inputs, is_complex) ||
      (selection.target && selection.target->complex())) {
    throw UsageError(
        "the batch models take real columns; name the parts of a complex one, as in --inputs x_re");
  }
  const Index dim = std::ssize(selection.inputs);
  data.named = table->layout().named;
  data.input_names = dim > 0 ? selection.input_names() : std::vector{std::string(kRowNumber)};
  data.target_name = selection.target ? selection.target->name : "";
  for (const Variable& extra : extra_columns(table->layout(), options.batch))
    selection.inputs.push_back(extra);
  if (selection.inputs.empty() && !selection.target)
    throw DataError("the data have no column to count the rows of");

  Stream stream(std::move(table), std::move(selection), false, options.data.skip_missing);
  const Dataset dataset(stream);
  const Chunk all = dataset.first(dataset.size());
  data.table_rows = all.size();
  data.x.resize(0, std::max<Index>(dim, 1));
  for (Index i = 0; i < all.size(); ++i) {
    const Input<double> row = all.inputs[i];
    const double target = all.targets.empty() ? kNaN : all.targets[i];
    if (!std::ranges::all_of(row, is_finite<double>) || (needs_target && !std::isfinite(target)))
      continue;
    const auto number = double(i + 1);
    data.x.append(dim > 0 ? row.first(dim) : Input<double>(&number, 1));
    data.y.push_back(target);
    data.rows.push_back(i);
    if (!options.batch.weights.empty()) data.weights.push_back(row[dim]);
    if (!options.batch.offset.empty()) data.offset.push_back(row.back());
  }
  if (data.rows.empty()) throw DataError("every row has a missing value");
}

}  // namespace

Observations Observations::for_fit(const Options& options, bool classifier) {
  auto table = open_data(options.data);
  const Layout& layout = table->layout();
  const std::vector<Variable> variables = variables_of(layout);
  std::string target = options.data.target;
  if (classifier && target.empty() && variables.back().kind == Column::Kind::text)
    target = variables.back().name;
  Selection selection = select_columns(layout, target, options.data.inputs);
  if (!options.data.inputs) {
    for (const Variable& extra : extra_columns(layout, options.batch)) {
      std::erase_if(selection.inputs,
                    [&](const Variable& input) { return input.real == extra.real; });
    }
    // With nothing else to go by, a signal is fitted against its time.
    const auto time = std::ranges::find(variables, Column::Kind::index, &Variable::kind);
    if (selection.inputs.empty() && time != variables.end() && time->real != selection.target->real)
      selection.inputs = {*time};
  }
  Observations data;
  if (classifier && selection.target->kind == Column::Kind::text)
    table->read_as_names(selection.target->real, data.classes);
  fill(data, std::move(table), std::move(selection), options, true);
  if (!data.classes.empty()) sort_classes(data);
  return data;
}

Observations Observations::for_model(const Options& options, const ModelFile& file, Index inputs) {
  DataOptions source = options.data;
  source.text.features = inputs;
  if (!file.inputs.empty() && file.inputs[0] == "x0") source.text.first_feature = 0;
  auto table = open_data(source);
  const bool by_row = file.inputs == std::vector{std::string(kRowNumber)};
  if (by_row) source.inputs.emplace();
  const Variable last = variables_of(table->layout()).back();
  if (!file.classes.empty() && source.target.empty() &&
      !find_variable(table->layout(), file.target) && last.kind == Column::Kind::text)
    source.target = last.name;
  Selection selection = match_columns(table->layout(), source, file, by_row ? 0 : inputs, false);

  Observations data{.classes = file.classes};
  const bool has_names =
      selection.target && selection.target->kind == Column::Kind::text && !file.classes.empty();
  if (has_names) table->read_as_names(selection.target->real, data.classes);
  fill(data, std::move(table), std::move(selection), options, false);
  if (has_names || file.classes.empty()) return data;
  for (double& label : data.y) {  // classes whose names are numbers
    const auto found = std::ranges::find(file.classes, std::optional(label), parse_number);
    if (std::isfinite(label))
      label = found == file.classes.end() ? -1 : double(found - file.classes.begin());
  }
  return data;
}

}  // namespace kadapt::cli
