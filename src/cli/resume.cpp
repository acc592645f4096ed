#include "cli/resume.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kadapt::cli {
namespace {

Index count_inputs(const Selection& selection, bool complex) {
  Index count = 0;
  for (const Variable& input : selection.inputs) count += !complex && input.complex() ? 2 : 1;
  return count;
}

}  // namespace

std::unique_ptr<AnyModel> load_model(const ModelFile& file, const std::string& path) {
  if (file.kind != "model" && file.kind != "filter") {
    throw UsageError(
        fmt::format("{} holds a model of the kind '{}', not an adaptive filter", path, file.kind));
  }
  return restore(file, path, [&](Archive& archive) {
    return AnyModel::load(ScalarType::named(file.scalar), archive, file.kind == "filter");
  });
}

Selection match_columns(const Layout& layout, const DataOptions& options, const ModelFile& file,
                        Index inputs, bool needs_target) {
  const bool complex = ScalarType::named(file.scalar).complex;
  const bool by_name = layout.named && !file.target.empty();
  std::string target = options.target;
  auto names = options.inputs;
  if (by_name && !names) {
    names = file.inputs;
    for (const std::string& name : *names) {
      if (find_variable(layout, name)) continue;
      throw DataError(
          fmt::format("{} has no column '{}'; the model's inputs are {}, and --inputs names others",
                      options.paths[0], name, fmt::join(*names, ", ")));
    }
  }
  if (by_name && target.empty() && find_variable(layout, file.target)) target = file.target;

  // With no name to go by, there is a target if a column is left over for one.
  bool has_target = !target.empty();
  if (!has_target && (!by_name || options.inputs)) {
    has_target = count_inputs(select_columns(layout, "", std::nullopt, false), complex) > inputs ||
                 layout.second_file > 0;
  }
  if (needs_target && !has_target) {
    throw DataError(fmt::format("{} has no column for the target{}; --target names one",
                                options.paths[0], by_name ? " '" + file.target + "'" : ""));
  }
  Selection selection = select_columns(layout, target, names, has_target);
  if (count_inputs(selection, complex) != inputs) {
    throw DataError(fmt::format("the model takes {} inputs, but {} gives {}", inputs,
                                options.paths[0], count_inputs(selection, complex)));
  }
  return selection;
}

Resumed resume(const Options& options, const ModelFile& file, bool needs_target) {
  auto model = load_model(file, options.load);
  auto table = open_data(options.data);
  Selection selection =
      match_columns(table->layout(), options.data, file, model->inputs(), needs_target);
  Stream stream(std::move(table), std::move(selection), model->type().complex,
                options.data.skip_missing);
  return {std::move(model), std::move(stream)};
}

}  // namespace kadapt::cli
