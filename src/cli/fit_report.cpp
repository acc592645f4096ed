#include <fmt/core.h>

#include <map>
#include <set>

#include "cli/fit_summary.hpp"

namespace kadapt::cli {
namespace {

constexpr Index kMostPoints = 3000;

/// An even sample of the rows, as points.
template <class Point>
Series scatter(std::string name, Series::Role role, Index rows, const Point& point) {
  Series series{std::move(name), role, Series::Style::points};
  for (Index i = 0; i < rows; i += (rows + kMostPoints - 1) / kMostPoints) {
    const auto [x, y] = point(i);
    series.add(x, y);
  }
  return series;
}

/// For one input: the data, the fitted curve and, if the model has them, two standard errors.
Chart curve_chart(const FitSummary& fit) {
  constexpr Index kSteps = 600;
  const Observations& data = fit.data;
  double low = kInfinity;
  double high = -kInfinity;
  for (Index i = 0; i < data.x.count(); ++i)
    std::tie(low, high) = std::pair(std::min(low, data.x[i][0]), std::max(high, data.x[i][0]));
  Series curve{fit.model.name()};
  for (Index k = 0; k <= kSteps; ++k) curve.x.push_back(std::lerp(low, high, double(k) / kSteps));
  const Rows<double> grid = as_column(Input<double>(curve.x));
  const Matrix<double> values = fit.model.predict(grid);
  for (Index k = 0; k <= kSteps; ++k) curve.y.push_back(values[k][0]);

  Chart chart{"Data and fit", data.input_names[0], data.target_name};
  chart.series.push_back(scatter("data", Series::Role::data, data.x.count(),
                                 [&](Index i) { return std::pair(data.x[i][0], data.y[i]); }));
  if (fit.model.name() == "local" || fit.model.name() == "glm") {
    const Matrix<double> errors = fit.model.predict(grid, {Query::Kind::standard_error});
    Series band{"±2 standard errors", Series::Role::model, Series::Style::band};
    for (Index k = 0; k <= kSteps; ++k) {
      band.add(curve.x[k], curve.y[k] + 2 * errors[k][0]);
      band.y2.push_back(curve.y[k] - 2 * errors[k][0]);
    }
    chart.series.push_back(band);
  }
  chart.series.push_back(curve);
  return chart;
}

Chart mistakes_chart(const FitSummary& fit) {
  const Observations& data = fit.data;
  const bool flat = data.x.dim() == 1;
  const auto rows_that_are = [&](bool wrong) {
    return [&, wrong](Index i) {
      const bool shown = (std::isfinite(data.y[i]) && data.y[i] != fit.prediction[i]) == wrong;
      return std::pair(shown ? data.x[i][0] : kNaN, flat ? fit.prediction[i] : data.x[i][1]);
    };
  };
  return {"Where the mistakes are",
          data.input_names[0],
          flat ? "class" : data.input_names[1],
          {scatter("right", Series::Role::data, data.x.count(), rows_that_are(false)),
           scatter("wrong", Series::Role::baseline, data.x.count(), rows_that_are(true))}};
}

Report::Cells confusion(const FitSummary& fit) {
  constexpr std::size_t kMostClasses = 40;
  std::set<double> classes(fit.prediction.begin(), fit.prediction.end());
  std::map<std::pair<double, double>, Index> counts;
  for (std::size_t i = 0; i < fit.prediction.size(); ++i) {
    if (!std::isfinite(fit.data.y[i])) continue;
    classes.insert(fit.data.y[i]);
    ++counts[{fit.data.y[i], fit.prediction[i]}];
  }
  if (classes.size() > kMostClasses) return {{"too many classes to show"}};
  const auto name = [&](double code) {
    return fit.data.classes.empty() ? fmt::format("{}", code)
           : code < 0               ? "other"
                                    : fit.data.classes[Index(code)];
  };
  Report::Cells cells{{""}};
  for (const double actual : classes) {
    cells[0].push_back(name(actual));
    cells.push_back({name(actual)});
    for (const double predicted : classes)
      cells.back().push_back(std::to_string(counts[{actual, predicted}]));
  }
  return cells;
}

}  // namespace

void FitSummary::write_report(const std::string& path, const std::string& title) const {
  Report report(title);
  report.add_table("Summary", lines());
  const auto against_prediction = [&](const std::string& heading, const std::string& label,
                                      double share) {
    report.add({heading,
                "prediction",
                label,
                {scatter("", Series::Role::model, data.x.count(), [&](Index i) {
                  return std::pair(prediction[i], data.y[i] - share * prediction[i]);
                })}});
  };
  if (classifies()) {
    report.add(mistakes_chart(*this));
    report.add_table("True class (rows) and predicted class (columns)", confusion(*this), true);
  } else {
    data.x.dim() == 1 && data.offset.empty()
        ? report.add(curve_chart(*this))
        : against_prediction("Target and prediction", data.target_name, 0);
    against_prediction("Residuals", "target − prediction", 1);
  }
  if (const Report::Cells cells = coefficients(); !cells.empty())
    report.add_table("Coefficients", cells, true);
  Report::Cells settings;
  for (const auto& [key, value] : model.settings()) settings.push_back({key, value.text()});
  report.add_table("Settings", settings);
  report.write(path);
}

}  // namespace kadapt::cli
