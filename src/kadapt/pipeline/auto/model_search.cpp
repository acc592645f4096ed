#include "kadapt/pipeline/auto/model_search.hpp"

#include <array>

#include "kadapt/core/parallel.hpp"
#include "kadapt/pipeline/auto/climb.hpp"

namespace kadapt::search {
namespace {

/// Structure is compared on few rows and landmarks, and only the finalists on many.
constexpr Index kQuickRows = 1536;
constexpr Index kQuickBudget = 64;
constexpr Index kThoroughRows = 8192;
constexpr Index kTrackedRows = 6144;
/// A system seen to drift is believed to go on drifting, until this many rows say otherwise.
constexpr Index kRowsToCalm = 1024;
/// Where the system drifts, which taps matter drifts too: so few are all kept in the kernel.
constexpr std::size_t kFewTaps = 6;
constexpr Index kUsualBudget = 256;
constexpr Index kLargestBudget = 512;
constexpr double kWorthLargest = 0.9;
constexpr Index kShortSeries = 128;
constexpr Index kMostKernelTaps = 24;
constexpr Index kMovesPerPass = 8;
constexpr int kMostPasses = 4;
/// The system drifts if tracking leaves less than this share of a fixed model's error.
constexpr double kDriftShare = 0.85;

class ModelSearch {
 public:
  ModelSearch(const Excerpt& excerpt, const Constraints& constraints, const Candidate& previous)
      : excerpt_(excerpt),
        constraints_(constraints),
        previous_(previous),
        lags_(find_lags(excerpt, constraints.lags, previous)) {
    if (lags_.linear.empty()) lags_.linear = {first_tap()};
    std::erase_if(lags_.strongest, [&](const Tap& tap) { return !contains(lags_.linear, tap); });
    if (lags_.strongest.empty()) lags_.strongest = {lags_.linear[0]};
    // Room for the neighbours that the search will try.
    const Index depth =
        std::max({depth_of(lags_.linear), depth_of(lags_.suspects), previous.depth(),
                  depth_of(constraints.kernel.value_or(TapSet()))});
    depth_ = depth + std::min<Index>(excerpt.size() / 32, 16);
  }

  Candidate run() {
    use(kQuickRows, kQuickBudget);
    if (std::ssize(times_) < 6) return {.linear = lags_.linear};
    Candidate linear = trial(start({}));
    if (is_series() && excerpt_.size() < kShortSeries) linear = or_latest_value(linear);
    const bool was_tracking =
        previous_.tracks() || constraints_.restless || constraints_.forget.value_or(1) < 1;
    std::vector<Candidate> kernels;
    if (!was_tracking) kernels = explore(linear);
    if (drifts(better_of(linear, best_of(kernels)))) {
      linear = tracking_filter();
      kernels = explore(linear);
    } else if (was_tracking) {
      kernels = explore(linear);
    }
    if (!kernel_required() && !(best_of(kernels).error < linear.error * (1 - margin() / 2)))
      return linear;
    if (kernels.empty()) return linear;
    const Candidate best =
        linear.tracks() ? finish_tracking(best_of(kernels)) : finish_fixed(kernels);
    return kernel_required() ? best : better_of(trial(linear), best);
  }

 private:
  bool is_series() const { return constraints_.lags.open[excerpt_.target()]; }

  /// On a short series, chance makes some distant lag look good, and each lag costs a row.
  Candidate or_latest_value(const Candidate& linear) {
    Candidate latest = linear;
    latest.linear = {first_tap()};
    latest = trial(latest);
    if (linear.error < latest.error * (1 - margin())) return linear;
    lags_.linear = lags_.strongest = latest.linear;
    return latest;
  }

  bool kernel_required() const {
    return constraints_.kernel || constraints_.budget.value_or(0) > 0;
  }

  Tap first_tap() const {
    const Index signal =
        std::ranges::find(constraints_.lags.open, true) - constraints_.lags.open.begin();
    return {signal, signal == excerpt_.target() ? 1 : 0};
  }

  void use(Index rows, Index budget) {
    times_ = excerpt_.times(depth_, depth_, rows);
    budget_ = std::min({budget, std::ssize(times_) / 2, constraints_.budget.value_or(budget)});
  }

  /// The share of the error that a more complex model must save. Few rows flatter it more.
  double margin() const { return std::min(0.015 + 16 / double(times_.size()), 0.6); }

  Candidate better_of(const Candidate& simple, const Candidate& complex) const {
    return complex.error < simple.error * (1 - margin()) ? complex : simple;
  }

  /// A candidate on these kernel taps, with everything else as it last was.
  Candidate start(const TapSet& kernel) const {
    Candidate candidate = previous_.kernel.empty() == kernel.empty() ? previous_ : Candidate();
    candidate.drift = candidate.fading = 0;
    candidate.shape = constraints_.shape;
    if (constraints_.fixed_width) candidate.width = 0;
    candidate.reg = constraints_.reg.value_or(candidate.reg);
    candidate.linear = lags_.linear;
    return with_kernel(candidate, kernel);
  }

  Candidate with_kernel(Candidate candidate, const TapSet& kernel) const {
    candidate.kernel = kernel;
    TapSet allowed = kernel;
    std::erase_if(allowed, [&](const Tap& tap) { return !allows(tap); });
    candidate.linear = joined(lags_.linear, allowed);
    return candidate;
  }

  bool allows(Tap tap) const {
    return tap.lag <= depth_ && constraints_.lags.allows(tap, excerpt_.target());
  }

  Candidate trial(Candidate candidate, Latitude latitude = {}) const {
    candidate.budget = candidate.kernel.empty() ? 0 : budget_;
    if (constraints_.forget && candidate.tracks()) {
      candidate.drift = (1 - *constraints_.forget) / candidate.reg;
      candidate.fading = 0;
      latitude.drift = false;
    }
    latitude.reg &= !constraints_.reg;
    latitude.budget &= !constraints_.budget;
    return try_out(excerpt_, std::move(candidate), times_, latitude);
  }

  std::vector<Candidate> trials(std::vector<Candidate> all, Latitude latitude = {}) const {
    parallel_for(std::ssize(all), [&](Index i) { all[i] = trial(all[i], latitude); });
    return all;
  }

  static Candidate best_of(const std::vector<Candidate>& all) {
    return all.empty() ? Candidate() : std::ranges::min(all, {}, &Candidate::error);
  }

  Candidate with_best_width(Candidate best, double factor, Latitude latitude = {}) const {
    if (constraints_.fixed_width) return best;
    std::vector<Candidate> tried{best};
    double width = best.width;
    double least = best.error;
    climb(width, least, factor, 0.03, 48, 3e-3, [&](double next) {
      Candidate candidate = best_of(tried);
      // A wider kernel has smaller features, and so wants a smaller ridge.
      if (!candidate.tracks() && !constraints_.reg) {
        candidate.reg = std::clamp(candidate.reg * (next > candidate.width ? 0.1 : 10), 1e-12, 1.0);
      }
      candidate.width = next;
      return tried.emplace_back(trial(candidate, latitude)).error;
    });
    return *std::ranges::find(tried, width, &Candidate::width);
  }

  bool drifts(const Candidate& fixed) {
    if (constraints_.forget) return *constraints_.forget < 1;
    if (constraints_.restless || (previous_.tracks() && excerpt_.size() < kRowsToCalm)) return true;
    if (std::ssize(times_) < 96) return false;
    use(kTrackedRows, kQuickBudget);
    Candidate wide = fixed;
    wide.linear = joined(wide.linear, likely_taps(4));
    const double share = tracked_share(excerpt_, wide, times_);
    use(kQuickRows, kQuickBudget);
    return share < kDriftShare;
  }

  /// The first few of the suspects and of the strongest linear taps, in turn.
  TapSet likely_taps(std::size_t count) const {
    TapSet taps;
    for (std::size_t i = 0; i < count; ++i) {
      for (const auto* list : {&lags_.strongest, &lags_.suspects}) {
        if (i < list->size() && taps.size() < count) taps = joined(taps, {(*list)[i]});
      }
    }
    return taps;
  }

  /// Taps just outside a set, or in its holes.
  TapSet neighbours(const TapSet& taps) const {
    TapSet near;
    for (const Tap& tap : taps) {
      for (const Tap next : {Tap{tap.signal, tap.lag - 1}, Tap{tap.signal, tap.lag + 1}}) {
        if (allows(next) && !contains(taps, next)) near = joined(near, {next});
      }
    }
    return near;
  }

  /// A gain that varies may average to nothing, so the taps are chosen again, by tracking.
  Candidate tracking_filter() {
    const bool long_filter = std::ssize(lags_.linear) > kMostKernelTaps;
    use(long_filter ? kQuickRows : kTrackedRows, 0);
    Candidate fading = start({});
    if (previous_.tracks() && std::ssize(previous_.linear) <= kMostKernelTaps)
      fading.linear = joined(fading.linear, previous_.linear);
    fading.linear = joined(fading.linear, likely_taps(4));
    fading.reg = constraints_.reg.value_or(1e-3);
    Candidate drifting = fading;
    fading.fading = 1 / (8 * double(fading.linear.size() + 4));
    drifting.drift = previous_.drift > 0 ? previous_.drift : 1e-2;
    Candidate best = best_of(trials({fading, drifting}, {.drift = true}));

    for (int pass = 0; pass < (long_filter ? 1 : 2 * kMostPasses); ++pass) {
      const TapSet near = neighbours(best.linear);
      std::vector<Candidate> moves{best};
      const auto propose = [&](const TapSet& taps) {
        if (!taps.empty() && taps != best.linear && std::ssize(taps) <= kMostTaps)
          moves.emplace_back(best).linear = taps;
      };
      propose(joined(best.linear, near));
      if (best.linear.size() <= 12) {
        for (const Tap& tap : near) propose(joined(best.linear, {tap}));
        for (const Tap& tap : best.linear) {
          const bool on_trust = previous_.tracks() && contains(previous_.kernel, tap) &&
                                excerpt_.size() < kRowsToCalm;
          if (constraints_.lags.open[tap.signal] && !on_trust) propose(without(best.linear, tap));
        }
      }
      const Candidate next = best_of(trials(moves));
      if (!(next.error < best.error * 0.995)) break;
      best = next;
    }
    lags_.linear = best.linear;
    std::erase_if(lags_.strongest, [&](const Tap& tap) { return !contains(best.linear, tap); });
    best = trial(best, {.drift = true});
    use(kQuickRows, kQuickBudget);
    return trial(best);
  }

  /// The best kernel part to add to a linear filter: for complex data, both with and without the
  /// phase taken out, since few landmarks flatter the first.
  std::vector<Candidate> explore(const Candidate& linear) {
    // A kernel beside a long tracker would cost much, and mostly follow the noise.
    const bool too_long = linear.tracks() && std::ssize(linear.linear) > 2 * kMostKernelTaps;
    if (kernel_required() ? budget_ < 1 : budget_ < 4 || too_long) return {};
    std::vector<Candidate> found{explore(linear, false)};
    if (excerpt_.parts() == 2 && !constraints_.fixed_phase) found.push_back(explore(linear, true));
    return found;
  }

  Candidate explore(const Candidate& linear, bool turned) {
    std::vector<TapSet> windows;
    const auto propose = [&](const TapSet& taps) {
      const bool fits = !taps.empty() && std::ssize(taps) <= kMostKernelTaps;
      if (fits && std::ranges::count(windows, taps) == 0) windows.push_back(taps);
    };
    propose(previous_.kernel);
    for (const std::size_t count : {1, 2, 4, 8}) propose(likely_taps(count));
    propose(lags_.linear);
    const bool all_taps = linear.tracks() && linear.linear.size() <= kFewTaps;
    // With many rows and no sign of a nonlinearity, one look is enough.
    const bool looks_linear =
        previous_.kernel.empty() && lags_.suspects.empty() && excerpt_.size() > kQuickRows / 2;
    if (looks_linear && !kernel_required()) windows = {likely_taps(4)};
    if (all_taps) windows = {linear.linear};
    if (constraints_.kernel) windows = {*constraints_.kernel};

    std::vector<Candidate> starts;
    for (const TapSet& window : windows) {
      Candidate& next = starts.emplace_back(start(window));
      next.phase = !turned                             ? Tap{-1, 0}
                   : contains(next.linear, next.phase) ? next.phase
                                                       : lags_.strongest[0];
      if (!linear.tracks()) continue;
      const bool resumed = previous_.drift > 0 && !previous_.kernel.empty();
      next.drift = resumed ? previous_.drift : linear.drift > 0 ? linear.drift : 10 * linear.fading;
      if (!resumed) next.reg = constraints_.reg.value_or(0.01);
      if (!resumed && !constraints_.fixed_width) next.width = 0.7;
    }
    Candidate best = best_of(trials(starts));
    if (turned) best = with_best_phase(best);
    if (best.tracks()) best = trial(best, {.drift = true});
    best = with_best_width(best, 2);
    if (constraints_.kernel || all_taps || !(best.error < linear.error * (1 - margin() / 4)))
      return best;

    const TapSet before = best.kernel;
    for (int pass = 0; pass < kMostPasses; ++pass) {
      if (!improve_window(best)) break;
    }
    return best.kernel == before ? best : with_best_width(best, 2);
  }

  Candidate with_best_phase(const Candidate& best) const {
    std::vector<Candidate> others;
    for (const Tap& tap : likely_taps(3)) {
      if (tap != best.phase && contains(best.linear, tap)) others.emplace_back(best).phase = tap;
    }
    others = trials(others);
    others.push_back(best);
    return best_of(others);
  }

  /// Tries adding and dropping single taps, then every move that helped at once.
  bool improve_window(Candidate& best) {
    std::vector<Tap> moves;
    const auto consider = [&](const std::vector<Tap>& taps, Index most) {
      const Index end = std::ssize(moves) + most;
      for (const Tap& tap : taps) {
        const bool fresh = !contains(best.kernel, tap) && !contains(moves, tap) && allows(tap);
        if (fresh && std::ssize(moves) < end && std::ssize(best.kernel) < kMostKernelTaps)
          moves.push_back(tap);
      }
    };
    consider(lags_.suspects, kMovesPerPass / 2);
    consider(lags_.strongest, kMovesPerPass / 2);
    consider(neighbours(best.kernel), kMovesPerPass - std::ssize(moves) / 2);
    if (best.kernel.size() > 1) moves.insert(moves.end(), best.kernel.begin(), best.kernel.end());

    const auto moved = [](const TapSet& taps, Tap tap) {
      return contains(taps, tap) ? without(taps, tap) : joined(taps, {tap});
    };
    std::vector<Candidate> singles;
    for (const Tap& tap : moves) singles.push_back(with_kernel(best, moved(best.kernel, tap)));
    singles = trials(singles, {.reg = false});

    std::vector<std::pair<double, Tap>> helpful;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      const double bar = contains(best.kernel, moves[i]) ? 1 : 1 - margin() / 2;
      if (singles[i].error < best.error * bar) helpful.emplace_back(singles[i].error, moves[i]);
    }
    note_runners_up(best, moves, singles);
    if (helpful.empty()) return false;
    std::sort(helpful.begin(), helpful.end());
    const double before = best.error;
    for (const auto& [error, tap] : helpful) {
      const TapSet taps = moved(best.kernel, tap);
      if (taps.empty() || std::ssize(taps) > kMostKernelTaps) continue;
      if (const Candidate next = trial(with_kernel(best, taps)); next.error < best.error)
        best = next;
    }
    return best.error < before * (1 - margin());
  }

  void note_runners_up(const Candidate& best, const std::vector<Tap>& moves,
                       const std::vector<Candidate>& results) {
    std::vector<std::pair<double, Tap>> additions;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      if (!contains(best.kernel, moves[i])) additions.emplace_back(results[i].error, moves[i]);
    }
    std::sort(additions.begin(), additions.end());
    TapSet& runners_up = runners_up_[best.phase.signal < 0 ? 0 : 1];
    runners_up.clear();
    for (const auto& [error, tap] : additions) {
      if (runners_up.size() <= best.kernel.size() / 3) runners_up = joined(runners_up, {tap});
    }
  }

  /// More landmarks can make use of more taps, so wider windows get another chance here.
  Candidate finish_fixed(const std::vector<Candidate>& kernels) {
    const bool plenty = excerpt_.size() >= kThoroughRows / 2;
    const Index modest = std::clamp(2 * previous_.budget, 2 * kQuickBudget, kUsualBudget);
    use(kThoroughRows, constraints_.budget.value_or(
                           plenty && previous_.budget >= kQuickBudget ? kUsualBudget : modest));
    const Latitude latitude{.budget = true};
    const Candidate quick = best_of(trials(kernels, latitude));

    std::vector<Candidate> finalists;
    const auto add = [&](const Candidate& base, const TapSet& taps) {
      const bool known =
          taps == quick.kernel || std::ranges::count(finalists, taps, &Candidate::kernel) > 0;
      if (!known && !taps.empty() && std::ssize(taps) <= kMostKernelTaps)
        finalists.push_back(with_kernel(base, taps));
    };
    if (!constraints_.kernel) {
      add(start(previous_.kernel), previous_.kernel);
      add(quick, joined(quick.kernel, runners_up_[quick.phase.signal < 0 ? 0 : 1]));
      if (quick.budget > kQuickBudget) add(quick, joined(quick.kernel, neighbours(quick.kernel)));
      if (lags_.linear.size() <= 3 * quick.kernel.size())
        add(quick, joined(quick.kernel, lags_.linear));
    }
    // Very wide kernels all act alike, as polynomials, so no small step leads back from them.
    if (quick.width > 3) {
      finalists.emplace_back(quick).width = 1;
      finalists.back().reg = constraints_.reg.value_or(Candidate().reg);
    }
    finalists = trials(finalists, latitude);
    finalists.push_back(quick);
    Candidate best = with_best_width(best_of(finalists), 1.6, latitude);
    if (!plenty || best.budget < kUsualBudget * 3 / 4 || constraints_.budget) return best;

    // Twice the landmarks cost four times as much, and may suit a narrower kernel.
    budget_ = kLargestBudget;
    Candidate narrower = best;
    narrower.width /= 1.6;
    if (!constraints_.reg) narrower.reg = std::min(100 * best.reg, 1.0);
    const Candidate large = best_of(trials({best, narrower}, latitude));
    return large.error < kWorthLargest * best.error ? large : best;
  }

  Candidate finish_tracking(const Candidate& quick) {
    use(kTrackedRows, constraints_.budget.value_or(kQuickBudget));
    Candidate best = trial(quick);
    for (Index budget = 2 * kQuickBudget; budget <= kUsualBudget && !constraints_.budget;
         budget *= 2) {
      use(kTrackedRows, budget);
      const Candidate larger = trial(best);
      if (!(larger.error < 0.99 * best.error)) break;
      best = larger;
    }
    budget_ = best.budget;
    return trial(with_best_width(best, 1.25), {.drift = true});
  }

  const Excerpt& excerpt_;
  const Constraints& constraints_;
  const Candidate& previous_;
  LagChoice lags_;
  Index depth_;
  /// The taps that came nearest to joining the kernel, without and with the phase taken out.
  std::array<TapSet, 2> runners_up_;
  Times times_;
  Index budget_ = 0;
};

}  // namespace

Candidate find_model(const Excerpt& excerpt, const Constraints& constraints,
                     const Candidate& previous) {
  return ModelSearch(excerpt, constraints, previous).run();
}

}  // namespace kadapt::search
