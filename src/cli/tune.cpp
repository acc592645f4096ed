#include <fmt/core.h>

#include "cli/dataset.hpp"
#include "cli/summary.hpp"
#include "kadapt/pipeline/tuning.hpp"

namespace kadapt::cli {
namespace {

constexpr Index kDefaultRows = 10'000;

}  // namespace

int tune(const Options& options) {
  Recipe recipe = options.model.recipe;
  if (options.model.filters.empty()) recipe.filter = "hybrid";
  if (options.model.filters.size() > 1) throw UsageError("tune takes one filter");
  if (recipe.automatic()) throw UsageError("auto tunes itself; name another filter");
  recipe.check();
  Stream stream = Stream::open(options.data);
  const Dataset rows(stream, options.rows.value_or(kDefaultRows));
  const ScalarType type{options.model.single, stream.complex()};

  // The last quarter takes no part in the search, so its score is not flattered by it.
  const Index searched = rows.size() * 3 / 4;
  const Index skip = options.data.skip > 0 ? options.data.skip : searched / 4;
  if (skip >= searched)
    throw DataError(
        fmt::format("{} rows are too few to tune on after skipping {}", rows.size(), skip));
  const Stopwatch clock;
  const Tuning tuning = kadapt::tune(type, recipe, rows.first(searched), skip);

  const auto held_out = [&](const Recipe& candidate) {
    const auto model = AnyModel::make(type, candidate, stream.inputs());
    Answers answers;
    Score score(type.parts(), searched);
    model->run(rows.first(rows.size()), answers, true);
    score.add(rows.first(rows.size()), answers);
    return Summary{model->describe(), score, clock.seconds()};
  };
  const Summary tuned = held_out(tuning.recipe);
  const double before = held_out(recipe).score.nmse_db();
  if (options.output.json) {
    Json json = tuned.json();
    json["default_nmse_db"] = before;
    json["trials"] = tuning.trials;
    print(to_text(json));
  } else {
    print(tabulate(
        {{"search", fmt::format("{} trials on the first {} rows", tuning.trials, searched)},
         {"tuned", fmt::format("NMSE {} on the next {}", in_decibels(tuned.score.nmse_db()),
                               tuned.score.scored())},
         {"defaults", "NMSE " + in_decibels(before)},
         {"linear", "NMSE " + in_decibels(tuned.score.linear_nmse_db())},
         {"flags", tuned.model.recipe.flags()}}));
  }
  return 0;
}

}  // namespace kadapt::cli
