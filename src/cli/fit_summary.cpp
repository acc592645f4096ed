#include "cli/fit_summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/terminal.hpp"

namespace kadapt::cli {
namespace {

struct Errors {
  Index scored = 0;
  double mse = 0;
  double variance = 0;
  /// For a classifier, and for the probability of a label.
  std::optional<double> accuracy{};
};

Errors errors_of(const FitSummary& fit) {
  const Settings settings = fit.model.settings();
  const bool probability = settings.contains("family") && settings.at("family") == "bernoulli";
  Errors errors;
  double mean = 0;
  double right = 0;
  for (std::size_t i = 0; i < fit.prediction.size(); ++i) {
    const double y = fit.data.y[i];
    if (!std::isfinite(y)) continue;
    const double change = y - mean;
    mean += change / double(++errors.scored);
    errors.variance += change * (y - mean);
    errors.mse += squared(y - fit.prediction[i]);
    right += double(std::abs(y - fit.prediction[i]) < 0.5);
  }
  errors.mse /= double(errors.scored);
  errors.variance /= double(errors.scored);
  if (probability || fit.classifies()) errors.accuracy = right / double(errors.scored);
  return errors;
}

std::string what_was_found(const Findings& found) {
  if (found.contains("span")) return fmt::format("span {:.4g}", found.at("span")[0][0]);
  if (found.contains("bandwidth"))
    return fmt::format("bandwidth {:.4g}", fmt::join(found.at("bandwidth")[0], ", "));
  if (found.contains("deviance"))
    return fmt::format("{} weights, deviance {:.6g}", found.at("coef").dim(),
                       found.at("deviance")[0][0]);
  return fmt::format("{} support vectors", found.at("support").dim());
}

}  // namespace

Report::Cells FitSummary::lines() const {
  const Errors errors = errors_of(*this);
  const Index skipped = data.table_rows - data.x.count();
  const std::vector<std::string>& names = data.input_names;
  Report::Cells lines{
      {"model", fmt::format("{}, {}", model.name(), what_was_found(model.findings()))},
      {"inputs", names.size() > 8 ? fmt::format("{} columns, from {} to {}", names.size(), names[0],
                                                names.back())
                                  : fmt::format("{}", fmt::join(names, ", "))},
      {"rows", std::to_string(data.table_rows) +
                   (skipped > 0 ? fmt::format("; {} skipped for a missing value", skipped) : "")},
      {"status", model.status()}};
  if (errors.scored == 0) return lines;
  const std::string where = fitted_here ? ", on the rows that were fitted" : "";
  lines.push_back(
      errors.accuracy
          ? std::vector<std::string>{"accuracy",
                                     fmt::format("{:.2f}%{}", 100 * *errors.accuracy, where)}
          : std::vector<std::string>{
                "error", fmt::format("NMSE {}, RMSE {:.4g}{}",
                                     in_decibels(decibels(errors.mse / errors.variance)),
                                     std::sqrt(errors.mse), where)});
  return lines;
}

Report::Cells FitSummary::coefficients() const {
  const Findings found = model.findings();
  if (!found.contains("coef") || model.settings().contains("map")) return {};
  Report::Cells cells{{"term", "coefficient", "standard error"}};
  const auto add = [&](const std::string& name, const char* value, const char* error, Index j) {
    cells.push_back({name, fmt::format("{:.6g}", found.at(value)[0][j]),
                     fmt::format("{:.3g}", found.at(error)[0][j])});
  };
  add("intercept", "intercept", "intercept_standard_error", 0);
  for (Index j = 0; j < model.inputs(); ++j) add(data.input_names[j], "coef", "standard_errors", j);
  return cells;
}

Json FitSummary::json() const {
  const Errors errors = errors_of(*this);
  Json object{{"model", model.name()},      {"rows", data.table_rows},
              {"scored", errors.scored},    {"skipped", data.table_rows - data.x.count()},
              {"inputs", data.input_names}, {"status", model.status()}};
  if (errors.accuracy) object["accuracy"] = *errors.accuracy;
  if (!classifies())
    object.update({{"mse_db", decibels(errors.mse)},
                   {"nmse_db", decibels(errors.mse / errors.variance)},
                   {"rmse", std::sqrt(errors.mse)}});
  const Findings found = model.findings();
  for (const char* name : {"span", "deviance", "dispersion", "rank"}) {
    if (found.contains(name)) object[name] = found.at(name)[0][0];
  }
  for (const char* name :
       {"bandwidth", "coef", "standard_errors", "intercept", "n_support", "n_iter"}) {
    if (!found.contains(name)) continue;
    const Input<double> values = found.at(name)[0];
    object[name] = std::vector<double>(values.begin(), values.end());
  }
  if (!data.classes.empty()) object["classes"] = data.classes;
  object.update({{"params", to_json(model.settings())}, {"seconds", seconds}});
  return object;
}

}  // namespace kadapt::cli
