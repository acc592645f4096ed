// The commands `run` and `predict`: one model, one pass over the data.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/answer_writer.hpp"
#include "cli/checkpoints.hpp"
#include "cli/destinations.hpp"
#include "cli/interrupts.hpp"
#include "cli/reports.hpp"
#include "cli/resume.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/io/atomic_file.hpp"

namespace kadapt::cli {
namespace {

void save(const AnyModel& model, const Stream& stream, const std::string& path) {
  ModelFile file{"model", model.type().name()};
  if (stream.table().layout().named) {
    file.inputs = stream.selection().input_names();
    file.target = stream.selection().target->name;
  }
  file.holding(model).write(path);
}

int play(AnyModel& model, Stream& stream, const Options& options, bool frozen) {
  const OutputOptions& output = options.output;
  const Stopwatch clock;
  const std::string out = answer_path(options);
  std::optional<AnswerWriter> writer;
  if (!out.empty()) writer.emplace(out, stream, model.type(), output.variance);
  std::optional<Trace> trace;
  if (!output.report.empty()) trace.emplace(model.type().parts(), options.data.skip);
  Checkpoints checkpoints(output.checkpoint);
  Score score(model.type().parts(), options.data.skip);
  Answers answers{.wants_variance = output.variance};
  bool budget_noted = model.at_budget() || model.describe().automatic;
  bool reader_left = false;

  for (Progress progress(out != "-"); !reader_left;) {
    const Index most = trace ? trace->rows_wanted() : Stream::kChunkRows;
    const Chunk chunk =
        stream.next(std::min({most, Stream::kChunkRows, checkpoints.rows_left(score.rows())}));
    if (chunk.size() == 0) break;
    try {
      const InterruptScope whole;
      model.run(chunk, answers, options.data.skip_missing);
      score.add(chunk, answers);
      if (writer) writer->write(chunk, answers);
    } catch (const RowError& error) {
      stream.fail(error);
    } catch (const PipeClosed&) {
      reader_left = true;
    }
    if (trace) trace->add(chunk, answers, model.size());
    if (checkpoints.due(score.rows())) save(model, stream, output.save);
    if (!budget_noted && model.at_budget()) {
      budget_noted = true;
      note(fmt::format("the budget of {} centres is reached; the filter goes on learning within it",
                       model.size()));
    }
    progress.show(score.rows(), "rows", stream.table().progress());
  }

  if (!output.save.empty()) save(model, stream, output.save);
  if (reader_left) return 0;
  if (writer) writer->commit();
  Summary summary{model.describe(), score, clock.seconds(), stream.selection().target.has_value()};
  if (frozen && options.forecast && model.inputs() == 0)
    summary.forecast = model.forecast(options.outlook.horizon);
  if (trace) write_run_report(output.report, options.data.paths, stream, summary, *trace);
  if (score.scored() == 0 && summary.has_targets) note("no row was left to score");
  print_summary(output.json ? to_text(summary.json()) : tabulate(summary.lines()), out);
  // A live stream has no end of its own, so being stopped is no failure.
  return stream.table().layout().live ? 0 : interrupted_status();
}

/// Options given again beside --load must say what the model already is.
void require_same_model(const AnyModel& model, const ModelOptions& options) {
  const Recipe saved = model.original_recipe();
  const Recipe& asked = options.recipe;
  const auto completed = [&](const Recipe& recipe) { return recipe.completed(model.inputs()); };
  const auto differs = [&](const std::string& flag) {
    if (flag == "--filter") return asked.filter != saved.filter;
    if (flag == "--scale") return asked.scale != saved.scale;
    if (flag == "--precision") return options.single != model.type().single;
    if (flag == "--set") {
      return std::ranges::any_of(asked.settings, [&](const auto& setting) {
        const auto found = saved.settings.find(setting.first);
        return found == saved.settings.end() ||
               (found->second != setting.second &&
                (!found->second.numbers() || found->second.numbers() != setting.second.numbers()));
      });
    }
    Recipe changed = saved;
    if (flag == "--lags") changed.lags.inputs = asked.lags.inputs;
    if (flag == "--target-lags") changed.lags.target = asked.lags.target;
    if (flag == "--kernel-lags") changed.kernel_lags.inputs = asked.kernel_lags.inputs;
    if (flag == "--kernel-target-lags") changed.kernel_lags.target = asked.kernel_lags.target;
    return completed(changed) != completed(saved);
  };
  for (const std::string& flag : options.given) {
    if (!differs(flag)) continue;
    throw UsageError(fmt::format("{} cannot change a loaded model, which was made with: {}", flag,
                                 saved.flags()));
  }
}

}  // namespace

int run(const Options& options) {
  if (options.model.filters.size() > 1)
    throw UsageError("run takes one filter; compare takes several");
  if (!options.output.checkpoint.empty() && options.output.save.empty()) {
    throw UsageError("--checkpoint needs --save, which names the file");
  }
  check_destinations(options);
  if (!options.load.empty()) {
    auto [model, stream] = resume(options, ModelFile::read(options.load), true);
    require_same_model(*model, options.model);
    return play(*model, stream, options, false);
  }
  options.model.recipe.check();
  Stream stream = Stream::open(options.data);
  const auto model = AnyModel::make({options.model.single, stream.complex()}, options.model.recipe,
                                    stream.inputs());
  return play(*model, stream, options, false);
}

int predict(const Options& options) {
  check_destinations(options);
  const ModelFile file = ModelFile::read(options.load);
  if (file.kind == "batch") return predict_batch(options, file);
  if (options.batch.standard_error || options.batch.derivative > 0 ||
      !options.batch.offset.empty()) {
    throw UsageError(
        "--standard-error, --derivative and --offset are for batch models, and this is an adaptive "
        "filter");
  }
  auto [model, stream] = resume(options, file, false);
  Outlook outlook = options.outlook;
  outlook.given = options.data.skip;
  model->freeze(outlook);
  return play(*model, stream, options, true);
}

}  // namespace kadapt::cli
