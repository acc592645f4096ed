#include "kadapt/pipeline/auto/choice.hpp"

#include <fmt/core.h>

#include "kadapt/catalogue/blueprint.hpp"

namespace kadapt::search {
namespace {

TapSet taps_of(const Window& window) {
  TapSet all;
  for (const auto& [signal, lags] : window.taps()) {
    for (const Index lag : lags) all.push_back({signal, lag});
  }
  return all;
}

Window window_of(const TapSet& taps, Index inputs) {
  Window window = Window().completed(inputs);
  for (const Tap& tap : taps)
    (tap.signal < inputs ? (*window.inputs)[tap.signal] : *window.target).push_back(tap.lag);
  return window;
}

/// Few digits, for flags that people read.
double rounded(double value) { return *parse_number(fmt::format("{:.3g}", value)); }

Value forgetting(double rate) { return fmt::format("{:.15g}", 1 - rounded(rate)); }

}  // namespace

Constraints constraints_of(const Recipe& asked, Index inputs) {
  asked.check();
  if (asked.settings.contains("taps")) throw UsageError("auto takes lags, not taps");
  if (!Blueprint("hybrid", asked.settings).loss().is_normal())
    throw UsageError("auto takes no loss; name a filter");
  Constraints constraints;
  const bool series_open = inputs == 0 && !asked.lags.given();
  constraints.lags.open.assign(inputs, !asked.lags.inputs);
  constraints.lags.open.push_back(series_open);

  const Recipe full = asked.completed(inputs);
  constraints.lags.given = taps_of(full.lags);
  std::erase_if(constraints.lags.given,
                [&](const Tap& tap) { return bool(constraints.lags.open[tap.signal]); });
  require_within_limit("lags for auto", std::ssize(constraints.lags.given) + inputs,
                       kMostAutoInputs);
  if (asked.kernel_lags.given())
    constraints.kernel = taps_of(full.kernel_lags.given() ? full.kernel_lags : full.lags);

  HybridOptions options;
  Fields fields(asked.settings, {});
  options.describe(fields);
  const auto given = [&](const char* key) { return asked.settings.contains(key); };
  constraints.shape = options.nystrom.kernel;
  constraints.fixed_width = given("sigma");
  constraints.fixed_phase = given("phase");
  if (given("budget")) constraints.budget = options.nystrom.budget;
  if (given("reg")) constraints.reg = options.reg;
  if (given("forget")) constraints.forget = options.forget;
  return constraints;
}

Recipe recipe_of(const Candidate& candidate, const Recipe& asked, const Excerpt& excerpt,
                 Index rows) {
  constexpr Index kLinearWarmUp = 512;
  const Index inputs = excerpt.signals() - 1;
  const HybridOptions options = candidate.options(excerpt.parts());
  Recipe recipe{"hybrid", asked.settings, window_of(candidate.linear, inputs), {}, asked.scale};
  Settings found{
      {"warmup",
       std::clamp<Index>(rows, 2, candidate.kernel.empty() ? kLinearWarmUp : limits::kWarmUp)}};

  const bool plain = std::ranges::all_of(
      asked.settings, [](const auto& setting) { return setting.first == "budget"; });
  if (candidate.kernel.empty() && candidate.drift == 0 && plain && !candidate.widely_linear) {
    recipe.filter = "rls";
    recipe.settings.clear();
    found["reg"] = rounded(candidate.reg / squared(options.layout.balance));
    found["forget"] = forgetting(candidate.fading);
  } else {
    found["budget"] = options.nystrom.budget;
    found["sigma"] = rounded(options.nystrom.kernel.sigma);
    found["reg"] = rounded(options.reg);
    found["forget"] = forgetting(1 - options.forget);
    found["balance"] = rounded(options.layout.balance);
    if (options.layout.phase > 0) found["phase"] = options.layout.phase;
    if (!candidate.kernel.empty()) recipe.kernel_lags = window_of(candidate.kernel, inputs);
  }
  recipe.settings.merge(found);
  return recipe;
}

void candidate_state(Archive& archive, Candidate& candidate, Index signals) {
  const auto tap_state = [&](Tap& tap) {
    archive("signal", tap.signal, signals - 1);
    archive("lag", tap.lag, limits::kLag);
  };
  for (TapSet* taps : {&candidate.linear, &candidate.kernel}) {
    taps->resize(archive.size("taps", std::ssize(*taps), limits::kInputs, sizeof(Tap)));
    std::ranges::for_each(*taps, tap_state);
  }
  bool turned = candidate.phase.signal >= 0;
  archive("turned", turned);
  if (turned && archive.loading()) candidate.phase = {0, 0};
  if (turned) tap_state(candidate.phase);
  archive("width", candidate.width);
  archive("sigma", candidate.shape.sigma);
  archive("budget", candidate.budget, limits::kMatrixSide);
  archive("reg", candidate.reg);
  archive("drift", candidate.drift);
  archive("fading", candidate.fading);
  Archive::require(candidate.reg > 0 && candidate.width >= 0 && candidate.fading < 1, "choice");
}

}  // namespace kadapt::search
