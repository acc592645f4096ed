#include "kadapt/pipeline/auto/lag_search.hpp"

#include "kadapt/pipeline/auto/stepwise.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::search {
namespace {

constexpr Index kRows = 4096;
constexpr Index kNearLags = 24;
constexpr Index kLongestDelay = 2048;
constexpr int kRounds = 6;

/// Residuals that resemble their neighbours make any slow signal look significant. If they do, this
/// takes that share of each row from the next, which leaves the true weights as they are.
bool decorrelate(Matrix<double>& rows, const Matrix<double>& residuals) {
  const Input<double> e = residuals[0];
  const double share = ratio(simd::dot<double>(e.subspan(1), e), simd::energy<double>(e));
  if (share < 0.7 || rows.count() < 128) return false;
  for (Index i = rows.count() - 1; i > 0; --i)
    simd::add_scaled<double>(rows[i], -share, rows[i - 1]);
  simd::scale<double>(rows[0], 1 - share);
  return true;
}

class LagSearch {
 public:
  LagSearch(const Excerpt& excerpt, const Freedom& freedom, const Candidate& previous)
      : excerpt_(excerpt), freedom_(freedom), previous_(previous) {
    const Index open = std::max<Index>(std::ranges::count(freedom.open, true), 1);
    // A long lag costs the rows that have no past so far back.
    const Index past =
        std::min(excerpt.first(), std::max(previous.depth(), excerpt.size() * excerpt.size() / 32));
    deepest_ = std::min({past + excerpt.size() / 3 + 1, kLongestDelay, 4 * kLongestDelay / open});
    near_ = std::min({kNearLags, deepest_, kMostTaps / 2 / open, excerpt.size() / 2 / open});
    for (Index signal = 0; signal < excerpt.signals(); ++signal) {
      reach_.low.push_back(signal == excerpt.target() ? 1 : 0);
      reach_.high.push_back(freedom.open[signal] ? deepest_ : -1);
      widen(signal, 0, std::max<Index>(near_, reach_.low.back()));
    }
    for (const Tap& tap : freedom.given) reach_.high[tap.signal] = std::min(tap.lag, deepest_);
    for (const Tap& tap : previous.linear) widen(tap.signal, tap.lag - 2, tap.lag + 2);
  }

  LagChoice run() {
    std::vector<Lead> leads;
    for (int round = 1; round <= kRounds; ++round) {
      const Matrix<double> residuals = select();
      if (std::ssize(times_) < 8) break;
      const std::size_t before = pool_.size();
      prune();
      const std::size_t pruned = pool_.size();
      if (round < kRounds) follow_edges();
      if (pool_.size() > pruned) continue;
      leads = screen(excerpt_, times_, residuals.grid(), reach_, true);
      for (const Lead& lead : leads) {
        if (lead.linear && !contains(tried_, lead.tap))
          widen(lead.tap.signal, lead.tap.lag - 4, lead.tap.lag + 4);
      }
      if (pool_.size() == pruned || before == 0) break;
    }
    for (const Lead& lead : leads) {
      if (freedom_.allows(lead.tap, excerpt_.target()) && !contains(choice_.suspects, lead.tap)) {
        choice_.suspects.push_back(lead.tap);
      }
    }
    fill_holes();
    return choice_;
  }

 private:
  void widen(Index signal, Index from, Index to) {
    if (!freedom_.open[signal]) return;
    TapSet more;
    const Index room = std::max(kMostTaps, excerpt_.signals()) - std::ssize(pool_);
    for (Index lag = std::max(from, reach_.low[signal]); lag <= std::min(to, deepest_); ++lag) {
      if (std::ssize(more) < room && !contains(pool_, {signal, lag})) more.push_back({signal, lag});
    }
    pool_ = joined(pool_, more);
  }

  /// Picks from the pool, and returns what is left unexplained.
  Matrix<double> select() {
    tried_ = joined(tried_, pool_);
    // The kernel part of a turned model includes its taps, which must then stay.
    const TapSet kept =
        previous_.phase.signal < 0 ? previous_.kernel : joined(previous_.kernel, previous_.linear);
    std::vector<Tap> taps = kept;
    const Index kernel_taps = std::ssize(taps);
    for (const Tap& tap : joined(pool_, freedom_.given)) {
      if (!contains(kept, tap)) taps.push_back(tap);
    }
    const Index depth = std::max(depth_of(taps), depth_of(previous_.linear));
    times_ = excerpt_.times(depth, std::min(depth, depth_of(previous_.linear)), kRows);
    if (std::ssize(times_) < 4) return {};

    const Index parts = excerpt_.parts();
    const double penalty =
        std::max(std::log(double(times_.size())), 2 * std::log(double(taps.size() + 1)));
    taps.push_back({excerpt_.target(), 0});
    Matrix<double> rows = excerpt_.gather(taps, times_);
    taps.pop_back();
    if (choice_.strongest.empty()) rank(taps, Stepwise(rows.grid(), 0, parts, penalty));

    // A weak tap shows only once the nonlinearity is out of the way.
    if (!previous_.kernel.empty()) {
      const Matrix<double> part = kernel_part(excerpt_, previous_, times_);
      for (Index i = 0; i < rows.count(); ++i) {
        for (Index p = 0; p < parts; ++p) rows[i][rows.dim() - parts + p] -= part[i][p];
      }
    }
    Stepwise fit(rows.grid(), kernel_taps * parts, parts, penalty);
    if (decorrelate(rows, fit.residuals(rows.grid())))
      fit = Stepwise(rows.grid(), kernel_taps * parts, parts, penalty);
    chosen_.clear();
    for (Index j = 0; j < std::ssize(taps) * parts; ++j) {
      if (fit.chosen(j)) chosen_ = joined(chosen_, {taps[j / parts]});
    }
    if (kernel_taps == 0) rank(taps, fit);
    return fit.residuals(rows.grid());
  }

  void rank(const std::vector<Tap>& taps, const Stepwise& fit) {
    std::vector<std::pair<double, Tap>> ranked;
    const Index parts = excerpt_.parts();
    for (Index j = 0; j < std::ssize(taps); ++j) {
      double strength = 0;
      for (Index p = j * parts; p < (j + 1) * parts; ++p)
        strength += fit.chosen(p) ? fit.strength(p) : 0;
      if (strength > 0) ranked.emplace_back(-strength, taps[j]);
    }
    std::sort(ranked.begin(), ranked.end());
    choice_.strongest.clear();
    for (const auto& [strength, tap] : ranked) choice_.strongest.push_back(tap);
  }

  /// Makes room in a crowded pool.
  void prune() {
    if (std::ssize(pool_) < kMostTaps * 2 / 3) return;
    std::erase_if(pool_, [&](const Tap& tap) { return !contains(chosen_, tap); });
  }

  /// A response that is still strong at the edge of the pool goes on beyond it.
  void follow_edges() {
    for (const Tap& tap : chosen_) {
      const auto near = std::ranges::count_if(chosen_, [&](const Tap& other) {
        return other.signal == tap.signal && std::abs(other.lag - tap.lag) <= 32;
      });
      const Index step = std::clamp<Index>(2 * near, 4, 48);
      if (!contains(tried_, {tap.signal, tap.lag + 2}))
        widen(tap.signal, tap.lag + 1, tap.lag + step);
      if (tap.lag > 2 && !contains(tried_, {tap.signal, tap.lag - 2}))
        widen(tap.signal, tap.lag - step, tap.lag - 1);
    }
  }

  /// With plenty of rows, a tap between two useful ones costs less than it may gain later.
  void fill_holes() {
    choice_.linear = joined(chosen_, freedom_.given);
    std::erase_if(choice_.linear,
                  [&](const Tap& tap) { return !freedom_.allows(tap, excerpt_.target()); });
    if (freedom_.open[excerpt_.target()])
      choice_.linear = joined(choice_.linear, {{excerpt_.target(), 1}});
    const Index widest = excerpt_.size() >= 50 * std::ssize(choice_.linear) ? 3 : 1;
    TapSet holes;
    for (std::size_t j = 1; j < choice_.linear.size(); ++j) {
      const Tap before = choice_.linear[j - 1];
      const Tap after = choice_.linear[j];
      if (before.signal != after.signal || !freedom_.open[after.signal] ||
          after.lag - before.lag > widest)
        continue;
      for (Index lag = before.lag + 1; lag < after.lag; ++lag) holes.push_back({after.signal, lag});
    }
    if (std::ssize(choice_.linear) + std::ssize(holes) <= kMostTaps)
      choice_.linear = joined(choice_.linear, holes);
  }

  const Excerpt& excerpt_;
  const Freedom& freedom_;
  const Candidate& previous_;
  Index deepest_;
  Index near_;
  Reach reach_;
  TapSet pool_;
  TapSet tried_;
  TapSet chosen_;
  Times times_;
  LagChoice choice_;
};

}  // namespace

LagChoice find_lags(const Excerpt& excerpt, const Freedom& freedom, const Candidate& previous) {
  return LagSearch(excerpt, freedom, previous).run();
}

}  // namespace kadapt::search
