#include "kadapt/pipeline/auto/selector.hpp"

#include "kadapt/core/denormals.hpp"

namespace kadapt {
namespace {

constexpr Index kFirstSearch = 12;
/// Searches are closer together while rows are few, and never further apart than `kLongestWait`.
constexpr Index kFewRows = 256;
constexpr Index kLongestWait = 1 << 18;
/// A search uses no more rows than this. After it, one is made only if the errors have grown by
/// `kWorse` since the last, or after the longest wait.
constexpr Index kEnoughRows = 8192;
constexpr double kWorse = 1.3;
/// While more of the target than this is unexplained, more rows may well reveal something.
constexpr double kWellExplained = 0.5;
/// A larger dictionary than this is still being outgrown by the rows.
constexpr Index kSmallBudget = 32;
/// The monitor is consulted at multiples of this many rows.
constexpr Index kCheckRows = 48;
constexpr Index kFirstProbe = 48;
constexpr Index kLastProbe = 1536;
/// A model of the rows since a change must leave this share of the current one's error, or less.
constexpr double kChangeShare = 0.5;
/// So must one that has less to learn from than the current model had.
constexpr double kLateShare = 0.8;
/// More outliers than this between two searches are a new level, and are let through.
constexpr Index kMostOutliers = 3;
/// The most rows before a regime that serve as its past.
constexpr Index kPastRows = 2048;

/// The number of rows at the next search. A choice that has stood a search waits longer.
Index next_count(Index rows, bool steady) {
  if (rows >= kEnoughRows) return rows + std::min(rows, kLongestWait);
  const Index wait = rows < kFewRows ? rows / 2 : rows;
  return std::min(rows + (steady ? 3 * wait : wait), kEnoughRows);
}

}  // namespace

template <Scalar T>
Selector<T>::Selector(const Recipe& asked, Index inputs, bool with_baseline)
    : asked_(asked),
      inputs_(inputs),
      with_baseline_(with_baseline),
      constraints_(search::constraints_of(asked, inputs)),
      history_((inputs + 1) * kParts<T>),
      gate_((inputs + 1) * kParts<T>),
      next_search_(kFirstSearch) {}

template <Scalar T>
Pipeline<T> Selector<T>::opening() const {
  Recipe recipe{"rls", {}, asked_.lags, {}, true};
  if (inputs_ == 0 && !recipe.lags.given()) recipe.lags.target = Lags{1};
  return {recipe, inputs_, with_baseline_};
}

template <Scalar T>
void Selector<T>::run(Pipeline<T>& current, const Samples<T>& all) {
  const FlushDenormals flush;
  for (Index done = 0; done < all.size();) {
    const Samples<T> raw = all.part(done, rows_until_decision());
    const Samples<T> used = screened(raw);
    try {
      current.run(used);
    } catch (const RowError& error) {
      throw error.after(done);
    }
    record(raw, used, current.feed().lines().depth());
    decide(current);
    done += raw.size();
  }
}

template <Scalar T>
Index Selector<T>::rows_until_decision() const {
  const Index now = history_.end();
  if (!moving_) return 1;
  return std::min({kCheckRows - now % kCheckRows, next_search_ - now,
                   next_probe_ > now ? next_probe_ - now : kCheckRows});
}

template <Scalar T>
Samples<T> Selector<T>::screened(const Samples<T>& samples) {
  inputs_seen_.resize(samples.size() * inputs_);
  targets_seen_.resize(samples.size());
  for (Index i = 0; i < samples.size(); ++i) {
    bool outlier = false;
    const auto pass = [&](Index signal, T value) {
      const bool rejected = outliers_ < kMostOutliers &&
                            (gate_.rejects(signal * kParts<T>, std::real(value)) ||
                             (Complex<T> && gate_.rejects(signal * 2 + 1, std::imag(value))));
      outlier |= rejected;
      return rejected ? missing_value<T>() : value;
    };
    for (Index j = 0; j < inputs_; ++j)
      inputs_seen_[i * inputs_ + j] = pass(j, samples.inputs[i][j]);
    targets_seen_[i] = pass(inputs_, samples.targets[i]);
    outliers_ += Index(outlier);
  }
  return {{inputs_seen_.data(), samples.size(), inputs_},
          targets_seen_,
          samples.prediction,
          samples.linear,
          samples.variance};
}

template <Scalar T>
void Selector<T>::record(const Samples<T>& raw, const Samples<T>& used, Index depth) {
  const bool sees_targets = inputs_ == 0 || !asked_.lags.target.value_or(Lags()).empty();
  for (Index i = 0; i < raw.size(); ++i) {
    const Index now = history_.end();
    const T y = used.targets[i];
    if (!chosen_) {
      raw.prediction[i] = guess_;
    } else if (sees_targets && now - regime_ < kFewRows) {
      raw.prediction[i] = hedged(raw.prediction[i], y);
    }
    const double error = squared(Wide<T>(y) - Wide<T>(raw.prediction[i]));
    const Output<double> row = history_.append(error);
    std::ranges::copy(as_real(raw.inputs[i]), row.begin());
    std::ranges::copy(as_real(raw.targets.subspan(i, 1)), row.end() - kParts<T>);

    if (!moving_ && now > 0) {
      const Rows<double> both =
          history_.rows(now - 1).columns(0, sees_targets ? std::ssize(row) : inputs_ * kParts<T>);
      moving_ = !std::ranges::equal(both[0], both[1]);
      regime_ = now - 1;
      next_search_ = regime_ + kFirstSearch;
    }
    if (is_finite(y)) {
      if (chosen_) monitor_.observe(now, error, squared(Wide<T>(y) - Wide<T>(last_target_)));
      guess_ += (y - guess_) / RealOf<T>(sees_targets ? 1 : std::min<Index>(now + 1, kFewRows));
      last_target_ = y;
    }

    // An outlier is not learned, but it is scored like any other row.
    const bool inputs_whole = std::ranges::all_of(raw.inputs[i], is_finite<T>);
    const bool target_whole = is_finite(raw.targets[i]);
    if (!raw.whole.empty()) raw.whole[i] = inputs_whole && target_whole && rows_near_gap_ == 0;
    rows_near_gap_ = !inputs_whole || (!target_whole && sees_targets)
                         ? depth
                         : std::max<Index>(rows_near_gap_ - 1, 0);
  }
}

// A model of a few rows of a series is followed only as far from the last value as has paid lately.
template <Scalar T>
T Selector<T>::hedged(T prediction, T y) {
  constexpr double kMemory = 0.93;
  constexpr double kGoodwill = 1.15;  // so that a model which is simply right is followed in full
  const double trust = boldness_ > 0 ? kGoodwill * payoff_ / boldness_ : 1;
  const Wide<T> move = Wide<T>(prediction) - Wide<T>(guess_);
  if (is_finite(y)) {
    payoff_ = kMemory * payoff_ + std::real(conjugate(move) * (Wide<T>(y) - Wide<T>(guess_)));
    boldness_ = kMemory * boldness_ + squared(move);
  }
  return trust >= 1 ? prediction : T(Wide<T>(guess_) + std::max(trust, 0.0) * move);
}

template <Scalar T>
void Selector<T>::decide(Pipeline<T>& current) {
  const Index now = history_.end();
  if (!moving_) return;
  if (now % kCheckRows == 0 && monitor_.alarmed() && now >= calm_until_) {
    // A later onset replaces one still under suspicion only if the trouble had passed in between.
    if (next_probe_ == 0 || monitor_.onset() > onset_) {
      onset_ = std::max({monitor_.onset(), now - kLastProbe / 2, history_.begin()});
      next_probe_ = std::max(onset_ + kFirstProbe, now);
    }
  }
  if (now == next_probe_) probe(current);
  if (now < next_search_) return;

  const Index start = std::max(regime_, history_.begin());
  const Index rows = now - regime_;
  next_search_ = regime_ + next_count(rows, false);
  outliers_ = 0;
  const bool as_promised = history_.mean_error(now - kEnoughRows) < kWorse * promised_error_;
  if (rows > kEnoughRows && rows < kLongestWait && as_promised) return;

  const Finding finding = search_since(start, choice_, gate_);
  const search::Candidate& found = finding.candidate;
  const bool steady = found.kernel == choice_.kernel &&
                      4 * std::abs(found.depth() - choice_.depth()) <= found.depth() &&
                      !found.tracks() && found.budget <= kSmallBudget &&
                      finding.share < kWellExplained;
  next_search_ = regime_ + next_count(rows, steady);
  if (!chosen_ && rows < kFewRows / 2 &&
      !(finding.error < kLateShare * history_.mean_error(regime_ + 1)))
    return;
  if (start > regime_ && !(finding.error < kLateShare * history_.mean_error(now - kLastProbe)))
    return;
  if (std::isfinite(finding.error)) adopt(finding, current);
}

template <Scalar T>
void Selector<T>::probe(Pipeline<T>& current) {
  const Index now = history_.end();
  const Index rows = now - onset_;
  search::Gate gate = gate_;
  const Finding finding = search_since(onset_, choice_, gate);
  // Few rows flatter a search, and a model that tracks may be about to catch up by itself.
  const double share =
      rows < kFewRows / 2 || choice_.tracks() ? squared(kChangeShare) : kChangeShare;
  if (finding.error < share * history_.mean_error(onset_ + rows / 2)) {
    adopt(finding, current);
    gate_ = gate;
    monitor_ = {};
    regime_ = onset_;
    next_search_ = regime_ + next_count(rows, false);
    next_probe_ = outliers_ = 0;
    patience_ /= 2;
  } else if (monitor_.alarmed() && rows < kLastProbe) {
    next_probe_ = now + rows;
  } else {
    monitor_.dismiss();
    next_probe_ = 0;
    patience_ = std::clamp(2 * patience_, kCheckRows, kLastProbe);
    calm_until_ = now + patience_;
  }
}

template <Scalar T>
auto Selector<T>::search_since(Index start, const search::Candidate& previous,
                               search::Gate& gate) const -> Finding {
  gate.fit(history_.rows(start));
  const Index past = std::max(kPastRows, previous.depth());
  const Rows<double> raw = history_.rows(std::max(start - past, history_.begin()));
  const Index first = raw.count - (history_.end() - start);
  Vector<double> values(raw.data, raw.data + raw.count * raw.dim);
  const Grid<double> clean{values.data(), raw.count, raw.dim};
  for (Index t = 0; t < raw.count; ++t) {
    for (Index j = 0; j < raw.dim; ++j) {
      if (gate.rejects(j, raw[t][j])) clean[t][j] = kNaN;
    }
  }

  const search::Excerpt excerpt(clean, kParts<T>, first, asked_.scale);
  Finding finding{search::find_model(excerpt, constraints_, previous)};
  search::Candidate& candidate = finding.candidate;
  finding.share = candidate.error / excerpt.variance(excerpt.target());
  finding.error = candidate.error * squared(excerpt.target_scale());
  const Index from = std::max<Index>(first - candidate.depth(), 0);
  finding.rows.resize((raw.count - from) * (inputs_ + 1));
  std::copy(values.begin() + from * raw.dim, values.end(),
            as_real(Output<T>(finding.rows)).begin());
  const Index learned = raw.count - from - candidate.depth();
  finding.recipe = search::recipe_of(candidate, asked_, excerpt, learned);
  if (Complex<T> && finding.recipe.filter == "rls" && !candidate.tracks()) {
    candidate.widely_linear = true;
    const Recipe widely = search::recipe_of(candidate, asked_, excerpt, learned);
    if (prefers_widely_linear(finding, widely)) finding.recipe = widely;
    candidate.widely_linear = false;
  }
  return finding;
}

// The search fits each part of a complex input separately. A strictly linear filter has half the
// weights, and is better unless the system treats the parts differently.
template <Scalar T>
bool Selector<T>::prefers_widely_linear(const Finding& finding, const Recipe& widely) const {
  const Index count =
      std::min(std::ssize(finding.rows) / (inputs_ + 1), kPastRows + finding.candidate.depth());
  const Rows<T> rows{finding.rows.data() + finding.rows.size() - count * (inputs_ + 1), count,
                     inputs_ + 1};
  Vector<T> y(count);
  for (Index i = 0; i < count; ++i) y[i] = rows[i].back();
  const auto error_of = [&](Recipe recipe) {
    Vector<T> prediction(count);
    recipe.settings["warmup"] = 32;
    Pipeline<T>(recipe, inputs_, false).run({rows.columns(0, inputs_), y, prediction});
    double total = 0;
    for (Index i = (count + finding.candidate.depth()) / 2; i < count; ++i) {
      if (is_finite(y[i])) total += squared(Wide<T>(y[i] - prediction[i]));
    }
    return total;
  };
  return error_of(widely) < 0.95 * error_of(finding.recipe);
}

template <Scalar T>
void Selector<T>::adopt(const Finding& finding, Pipeline<T>& current) {
  const Rows<T> rows{finding.rows.data(), std::ssize(finding.rows) / (inputs_ + 1), inputs_ + 1};
  Vector<T> y(rows.count);
  for (Index i = 0; i < rows.count; ++i) y[i] = rows[i].back();
  Pipeline<T> next(finding.recipe, inputs_, with_baseline_);
  next.absorb(rows.columns(0, inputs_), y);
  next.settle();
  current = std::move(next);
  choice_ = finding.candidate;
  promised_error_ = finding.error;
  if (!chosen_) {  // as if it had been half right for a few rows
    boldness_ = 4 * finding.error;
    payoff_ = boldness_ / 2;
  }
  chosen_ = true;
}

template <Scalar T>
void Selector<T>::state(Archive& archive) {
  history_.state(archive);
  gate_.state(archive);
  monitor_.state(archive);
  search::candidate_state(archive, choice_, inputs_ + 1);
  choice_.shape = {constraints_.shape.profile, choice_.shape.sigma, constraints_.shape.degree,
                   constraints_.shape.offset};
  const Index now = history_.end();
  archive("chosen", chosen_);
  archive("promised error", promised_error_);
  archive("payoff", payoff_);
  archive("boldness", boldness_);
  archive("guess", guess_);
  archive("last target", last_target_);
  archive("regime", regime_, std::max<Index>(now - 1, 0));
  archive("moving", moving_);
  archive("next search", next_search_);
  archive("onset", onset_, now);
  archive("next probe", next_probe_);
  archive("calm until", calm_until_);
  archive("patience", patience_);
  archive("outliers", outliers_);
  archive("rows near gap", rows_near_gap_);
  Archive::require(
      (!moving_ || next_search_ > now) && (next_probe_ == 0 || onset_ >= history_.begin()),
      "schedule");
}

KADAPT_INSTANTIATE(Selector);

}  // namespace kadapt
