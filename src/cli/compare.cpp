#include <fmt/core.h>

#include "cli/destinations.hpp"
#include "cli/interrupts.hpp"
#include "cli/reports.hpp"
#include "kadapt/core/parallel.hpp"

namespace kadapt::cli {
namespace {

struct Contestant {
  std::string name;
  std::unique_ptr<AnyModel> model;
  Score score;
  Answers answers{};
  double seconds = 0;
  /// Why it stopped, or never started.
  std::string failure{};

  double nanoseconds_per_row() const { return 1e9 * seconds / double(score.rows()); }
};

/// Each filter takes those of the settings that it has, and the kernel lags if it has a kernel.
Recipe recipe_for(const std::string& name, Recipe recipe, Settings& unclaimed) {
  recipe.filter = name;
  const auto map = recipe.settings.find("map");
  const bool mapped = !recipe.automatic() && map != recipe.settings.end() &&
                      find_filter(name).family == Family::linear;
  const Blueprint blueprint(recipe.automatic() ? "hybrid" : name,
                            mapped ? Settings{*map} : Settings{});
  const Settings known = blueprint.resolve({});
  std::erase_if(recipe.settings,
                [&](const auto& setting) { return !known.contains(setting.first); });
  for (const auto& [key, value] : recipe.settings) unclaimed.erase(key);
  if (blueprint.is_linear()) recipe.kernel_lags = {};
  return recipe;
}

std::vector<Contestant> enter(const Options& options, const Stream& stream) {
  std::vector<std::string> names = options.model.filters;
  const bool everyone = names.empty();
  if (everyone) {
    names.emplace_back("auto");
    for (const Entry& entry : catalogue()) {
      if (entry.about.learns_targets) names.emplace_back(entry.about.name);
    }
  }
  const ScalarType type{options.model.single, stream.complex()};
  Settings unclaimed = options.model.recipe.settings;
  std::vector<Contestant> field;
  for (const std::string& name : names) {
    const Recipe recipe = recipe_for(name, options.model.recipe, unclaimed);
    Contestant& next =
        field.emplace_back(Contestant{name, nullptr, Score(type.parts(), options.data.skip)});
    try {
      next.model = AnyModel::make(type, recipe, stream.inputs(), false);
    } catch (const UsageError& error) {
      if (!everyone) throw;
      next.failure = error.what();
    }
  }
  if (!unclaimed.empty())
    throw UsageError(
        fmt::format("none of the filters has the option '{}'", unclaimed.begin()->first));
  if (std::ranges::none_of(field, [](const Contestant& c) { return c.failure.empty(); })) {
    throw UsageError(field[0].failure);
  }
  return field;
}

void race(std::vector<Contestant>& field, Stream& stream, bool skip_missing) {
  Progress progress;
  Index rows = 0;
  for (Chunk chunk = stream.next(); chunk.size() > 0; chunk = stream.next()) {
    // The slowest go first, so that no thread is left with one at the end.
    std::ranges::stable_sort(field, std::greater(), &Contestant::seconds);
    parallel_for(std::ssize(field), [&](Index i) {
      Contestant& c = field[i];
      if (!c.failure.empty()) return;
      const Stopwatch clock;
      try {
        c.model->run(chunk, c.answers, skip_missing);
        c.seconds += clock.seconds();
        c.score.add(chunk, c.answers);
      } catch (const RowError& error) {
        if (error.kind() == RowError::Kind::bad_sample) stream.fail(error);
        c.failure = fmt::format("row {}: {}", rows + error.row() + 1, error.cause());
      }
    });
    progress.show(rows += chunk.size(), "rows", stream.table().progress());
  }
  std::ranges::sort(field, {}, [](const Contestant& c) {
    const bool ranked = c.failure.empty() && c.score.scored() > 0;
    return std::pair(ranked ? c.score.mse() : kInfinity, c.name);
  });
}

Report::Cells standings(const std::vector<Contestant>& field) {
  Report::Cells lines{{"filter", "NMSE", "size", "ns per row"}};
  for (const Contestant& c : field) {
    if (!c.failure.empty()) {
      lines.push_back({c.name, c.failure});
    } else {
      lines.push_back({c.name, in_decibels(c.score.nmse_db()), std::to_string(c.model->size()),
                       fmt::format("{:.0f}", c.nanoseconds_per_row())});
    }
  }
  return lines;
}

Json to_json(const std::vector<Contestant>& field) {
  Json results = Json::array();
  for (const Contestant& c : field) {
    Json result = c.failure.empty() ? Summary{c.model->describe(), c.score, c.seconds}.json()
                                    : Json{{"failure", c.failure}};
    result["filter"] = c.name;
    result.erase("linear_nmse_db");
    results.push_back(result);
  }
  return {{"rows", field[0].score.rows()}, {"results", results}};
}

void write_report(const Options& options, const std::vector<Contestant>& field) {
  Series kernel{"kernel", Series::Role::model, Series::Style::points};
  Series linear{"linear", Series::Role::baseline, Series::Style::points};
  for (const Contestant& c : field) {
    constexpr double kWorstShown = 3;  // a filter far worse than no filter would flatten the rest
    if (!c.failure.empty() || !(c.score.nmse_db() < kWorstShown)) continue;
    Series& series = c.model->describe().linear ? linear : kernel;
    series.add(c.nanoseconds_per_row(), c.score.nmse_db());
    series.labels.push_back(c.name);
  }
  Report report(report_title(options.data.paths));
  report.add({"Error against cost", "nanoseconds per row", "NMSE, dB", {kernel, linear}, true});
  report.add_table("Results", standings(field), true);
  report.write(options.output.report);
}

}  // namespace

int compare(const Options& options) {
  check_destinations(options);
  Stream stream = Stream::open(options.data);
  std::vector<Contestant> field = enter(options, stream);
  if (!options.model.recipe.lags.given() && stream.inputs() == 1) {
    note("without --lags, a named filter sees only the current input; auto finds its own");
  }
  race(field, stream, options.data.skip_missing);
  if (!options.output.report.empty()) write_report(options, field);
  print(options.output.json ? to_text(to_json(field)) : tabulate(standings(field)));
  return interrupted_status();
}

}  // namespace kadapt::cli
