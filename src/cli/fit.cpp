// The commands `fit` and `smooth`, and `predict` for the models that they save.

#include <fmt/core.h>

#include "cli/destinations.hpp"
#include "cli/fit_summary.hpp"
#include "cli/reports.hpp"
#include "cli/resume.hpp"
#include "kadapt/formats/table_writer.hpp"

namespace kadapt::cli {
namespace {

/// A row for each row of the table, with NaN for one that was skipped.
void write_answers(const std::string& path, const FitSummary& fit, const BatchOptions& batch) {
  const Observations& data = fit.data;
  std::vector<std::string> names{"prediction", "error"};
  std::vector<Matrix<double>> extras;
  if (batch.standard_error) {
    names.emplace_back("standard_error");
    extras.push_back(
        fit.model.predict(data.x.grid(), {Query::Kind::standard_error, 1, data.offset}));
  }
  if (batch.derivative > 0) {
    for (const std::string& input : data.input_names)
      names.push_back(data.x.dim() == 1 ? "derivative" : "derivative_" + input);
    extras.push_back(fit.model.predict(data.x.grid(), {Query::Kind::derivative, batch.derivative}));
  }
  Matrix<double> answers(data.table_rows, std::ssize(names));
  answers.fill(kNaN);
  for (Index i = 0; i < data.x.count(); ++i) {
    const double error = data.y[i] - fit.prediction[i];
    auto cell = answers[data.rows[i]].begin();
    *cell++ = fit.prediction[i];
    *cell++ = fit.classifies() && std::isfinite(error) ? double(error != 0) : error;
    for (const Matrix<double>& extra : extras) cell = std::ranges::copy(extra[i], cell).out;
  }
  const auto writer = create_csv(
      path, names,
      {.first_column_names = fit.classifies() ? data.classes : std::vector<std::string>()});
  for (Index first = 0; first < answers.count(); first += Stream::kChunkRows) {
    writer->write(
        answers.grid().rows(first, std::min(Stream::kChunkRows, answers.count() - first)));
  }
  writer->commit();
}

int answer(const BatchModel& model, const Observations& data, const Options& options,
           const Stopwatch& clock) {
  const OutputOptions& output = options.output;
  const Matrix<double> values = model.predict(data.x.grid(), {.offset = data.offset});
  FitSummary summary{model, data, {}, options.load.empty(), clock.seconds()};
  for (Index i = 0; i < values.count(); ++i) summary.prediction.push_back(values[i][0]);
  if (values.dim() > 1)
    throw UsageError("this model has several targets, and the command takes one");
  const std::string out = answer_path(options);
  if (!out.empty()) write_answers(out, summary, options.batch);
  if (!output.report.empty()) summary.write_report(output.report, report_title(options.data.paths));
  const Report::Cells coefficients = summary.fitted_here ? summary.coefficients() : Report::Cells();
  print_summary(output.json ? to_text(summary.json())
                            : tabulate(summary.lines()) +
                                  (coefficients.empty() ? "" : '\n' + tabulate(coefficients)),
                out);
  return 0;
}

}  // namespace

int fit(const Options& options) {
  check_destinations(options);
  BatchModel model(options.batch.model, options.model.recipe.settings);
  const Settings settings = model.settings();
  const bool bernoulli = settings.contains("family") && settings.at("family") == "bernoulli";
  const Observations data = Observations::for_fit(options, model.name() == "svc" || bernoulli);
  if (bernoulli && data.classes.size() > 2)
    throw DataError(fmt::format("the target has {} classes, and the bernoulli family takes two",
                                data.classes.size()));
  const Stopwatch clock;
  try {
    model.fit(data.training());
  } catch (const RowError& error) {
    throw DataError(fmt::format("{}, row {}: {}", options.data.paths.back(),
                                data.rows[error.row()] + 1, error.cause()));
  }
  if (const std::string status = model.status(); status != "converged") {
    note(status == "separation"
             ? "the targets are separable, so no finite weights are best; set alpha above 0"
             : "the solver stopped at max-iter before it converged; raise that, or scale the "
               "inputs");
  }
  if (!options.output.save.empty()) {
    ModelFile{"batch", "f64", data.input_names, data.named ? data.target_name : "", data.classes}
        .holding(model)
        .write(options.output.save);
  }
  return answer(model, data, options, clock);
}

int smooth(const Options& options) {
  Options local = options;
  local.batch.model = "local";
  return fit(local);
}

int predict_batch(const Options& options, const ModelFile& file) {
  if (options.outlook.free_run || options.outlook.restart || options.forecast ||
      options.output.variance || options.data.skip > 0) {
    throw UsageError(
        "--free-run, --horizon, --restart, --skip and --variance are for adaptive filters, and "
        "this is a batch model");
  }
  const BatchModel model = restore(file, options.load, BatchModel::load);
  const Stopwatch clock;
  return answer(model, Observations::for_model(options, file, model.inputs()), options, clock);
}

}  // namespace kadapt::cli
