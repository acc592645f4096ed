#include "cli/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kadapt::cli {

std::vector<std::vector<std::string>> Summary::lines() const {
  std::vector<std::vector<std::string>> lines;
  const std::string name = (model.automatic ? "auto chose " : "") + model.recipe.filter;
  const auto sigma = model.parameters.find("sigma");
  const std::string width = sigma == model.parameters.end()
                                ? ""
                                : fmt::format(" of width {:.3g}", *sigma->second.number());
  const std::string size = model.linear      ? fmt::format("{} weights{}", model.size, width)
                           : model.size == 0 ? "no centres"
                                             : fmt::format("{} centres{}", model.size, width);
  lines.push_back({"filter", name + ", " + size});

  std::string rows = fmt::format("{}, of which {} scored", score.rows(), score.scored());
  if (score.missing() > 0) rows += fmt::format("; {} skipped for a missing value", score.missing());
  if (score.near_missing() > 0)
    rows += fmt::format("; {} for one among their lags", score.near_missing());
  lines.push_back({"rows", rows});
  if (score.scored() > 0) {
    lines.push_back({"error", fmt::format("NMSE {}, RMSE {:.4g}", in_decibels(score.nmse_db()),
                                          std::sqrt(score.mse()))});
  }
  if (!std::isnan(score.linear_nmse_db())) {
    lines.push_back({"linear", fmt::format("NMSE {} for a linear filter on the same lags",
                                           in_decibels(score.linear_nmse_db()))});
  }
  if (!forecast.empty())
    lines.push_back({"forecast", fmt::format("{:.6g}", fmt::join(forecast, " "))});
  lines.push_back({"speed", abbreviated(double(score.rows()) / seconds) + " rows per second"});
  if (model.automatic) lines.push_back({"flags", model.recipe.flags()});
  return lines;
}

Json Summary::json() const {
  Json params = to_json(model.parameters);
  const auto add_lags = [&](const std::string& prefix, const Window& window) {
    if (!window.given()) return;
    params[prefix + "lags"] = format_input_lags(*window.inputs);
    params[prefix + "target-lags"] = format_lags(*window.target);
  };
  add_lags("", model.recipe.lags);
  add_lags("kernel-", model.recipe.kernel_lags);
  Json object{{"filter", model.recipe.filter},
              {"rows", score.rows()},
              {"scored", score.scored()},
              {"skipped", score.missing()},
              {"near_skipped", score.near_missing()},
              {"mse_db", decibels(score.mse())},
              {"nmse_db", score.nmse_db()},
              {"rmse", std::sqrt(score.mse())},
              {"linear_nmse_db", score.linear_nmse_db()},
              {"size", model.size},
              {"params", params},
              {"flags", model.recipe.flags()},
              {"seconds", seconds}};
  if (!forecast.empty()) object["forecast"] = forecast;
  return object;
}

}  // namespace kadapt::cli
