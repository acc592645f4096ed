#include "kadapt/pipeline/auto/selector.hpp"

#include "kadapt/core/denormals.hpp"

namespace kadapt {
namespace {

constexpr Index kFirstSearch = 12;
/// Searches are closer together while rows are few.
constexpr Index kFewRows = 256;
/// A search uses no more rows than this. Later ones are made only when the errors, looked at every
/// `kReviewRows`, have become far worse than promised; and once in `kLongestWait` rows.
constexpr Index kEnoughRows = 8192;
constexpr Index kReviewRows = 1024;
constexpr Index kLongestWait = 1 << 18;
constexpr double kFarWorse = 3;
/// While more of the target than this is unexplained, more rows may well reveal something.
constexpr double kWellExplained = 0.5;
/// A larger dictionary than this is still being outgrown by the rows.
constexpr Index kSmallBudget = 32;
/// The monitor is consulted at multiples of this many rows.
constexpr Index kCheckRows = 48;
constexpr Index kFirstProbe = 64;
constexpr Index kLastProbe = 1536;
/// A model of the rows since a change must leave this share of the current one's error, or less.
constexpr double kChangeShare = 0.5;
/// So must one that has less to learn from than the current model had.
constexpr double kLateShare = 0.8;
/// After this many changes in quick succession, the system is taken to drift.
constexpr Index kRestless = 4;
/// More outliers than this between two searches are a new level, and are let through.
constexpr Index kMostOutliers = 3;
/// The most rows before a regime that serve as its past.
constexpr Index kPastRows = 2048;

/// The number of rows at the next search. A choice that has stood a search waits longer.
Index next_count(Index rows, bool steady) {
  if (rows >= kEnoughRows) return round_up(rows + 1, kReviewRows);
  const Index wait = rows < kFewRows ? rows / 2 : rows;
  return std::min(rows + (steady ? 3 * wait : wait), kEnoughRows);
}

Index given_depth(const search::Constraints& constraints) {
  return std::max(depth_of(constraints.lags.given),
                  depth_of(constraints.kernel.value_or(search::TapSet())));
}

template <Scalar T>
Vector<T> last_column(Rows<T> rows) {
  Vector<T> column(rows.count);
  for (Index i = 0; i < rows.count; ++i) column[i] = rows[i].back();
  return column;
}

/// Runs the pipeline on the last `count` rows, each its inputs and then its target.
template <Scalar T>
double mean_error(Pipeline<T>& pipeline, Rows<T> rows, Index count) {
  rows = rows.rows(rows.count - count, count);
  const Vector<T> y = last_column(rows);
  Vector<T> prediction(count);
  pipeline.run({rows.columns(0, rows.dim - 1), y, prediction});
  double total = 0;
  for (Index i = 0; i < count; ++i)
    total += is_finite(y[i]) ? squared(Wide<T>(y[i] - prediction[i])) : 0;
  return total / double(std::ranges::count_if(y, is_finite<T>));
}

}  // namespace

template <Scalar T>
Selector<T>::Selector(const Recipe& asked, Index inputs, bool with_baseline)
    : asked_(asked),
      inputs_(inputs),
      with_baseline_(with_baseline),
      constraints_(search::constraints_of(asked, inputs)),
      history_((inputs + 1) * kParts<T>,
               kEnoughRows + std::max(kPastRows, given_depth(constraints_))),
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
  const bool coping = short_regimes_ >= kRestless && choice_.tracks() && monitor_.is_useful();
  if (now % kCheckRows == 0 && monitor_.alarmed() && now >= calm_until_ && !coping) {
    // A later onset replaces one still under suspicion only if the trouble had passed in between.
    if (next_probe_ == 0 || monitor_.onset() > onset_) {
      onset_ = std::max({monitor_.onset(), now - kLastProbe / 2, history_.begin()});
      next_probe_ = std::max(onset_ + kFirstProbe, now);
    }
  }
  if (now == next_probe_) probe(current);
  if (now >= next_search_) review(current);
}

template <Scalar T>
void Selector<T>::review(Pipeline<T>& current) {
  const Index now = history_.end();
  const Index rows = now - regime_;
  next_search_ = regime_ + next_count(rows, false);
  const bool late = rows > kEnoughRows && chosen_;
  // A late review may not search, and the gate must still learn of a new level.
  if (late && outliers_ >= kMostOutliers) gate_.fit(history_.rows(now - kReviewRows));
  outliers_ = 0;
  const double lately = history_.mean_error(now - kReviewRows);
  if (late && rows % kLongestWait != 0 && !(lately > kFarWorse * promised_error_)) return;

  const Index start = std::max(regime_, now - kEnoughRows);
  const Finding finding = search_since(start, 0, choice_, gate_);
  const search::Candidate& found = finding.candidate;
  const bool steady = found.kernel == choice_.kernel &&
                      4 * std::abs(found.depth() - choice_.depth()) <= found.depth() &&
                      !found.tracks() && found.budget <= kSmallBudget &&
                      finding.share < kWellExplained;
  next_search_ = regime_ + next_count(rows, steady);

  // The model in hand has seen rows that a late one will not; the first has the guess to beat.
  const bool contested = late || (!chosen_ && rows < kFewRows / 2);
  if (finding.error < (contested ? kLateShare * history_.mean_error(start + 1) : kInfinity)) {
    adopt(finding, trained(finding, 0), current);
  }
  // Errors that come in bursts would otherwise set off a search with each.
  if (late && lately > promised_error_) promised_error_ = lately;
}

template <Scalar T>
void Selector<T>::probe(Pipeline<T>& current) {
  const Index now = history_.end();
  const Index rows = now - onset_;
  search::Gate gate = gate_;
  // The latest rows take no part in the search, and both models are judged on them.
  const Index held_out = rows / 4;
  const Finding finding = search_since(onset_, held_out, choice_, gate);
  double error = kInfinity;
  std::optional<Pipeline<T>> challenger;
  if (finding.error < kChangeShare * history_.mean_error(onset_)) {
    error = mean_error(challenger.emplace(trained(finding, held_out)), finding.rows_of(inputs_),
                       held_out);
  }
  if (error < kChangeShare * history_.mean_error(now - held_out)) {
    adopt(finding, std::move(*challenger), current);
    gate_ = gate;
    monitor_ = {};
    short_regimes_ = onset_ - regime_ < kLongestWait / 4 ? short_regimes_ + 1 : 0;
    regime_ = onset_;
    next_search_ = regime_ + next_count(rows, false);
    next_probe_ = outliers_ = 0;
    patience_ /= 2;
  } else if (rows < kLastProbe && (monitor_.alarmed() || history_.mean_error(now - rows / 2) >
                                                             kFarWorse * promised_error_)) {
    next_probe_ = now + rows;
  } else {
    monitor_.dismiss();
    next_probe_ = 0;
    patience_ = std::clamp(2 * patience_, kCheckRows, kLastProbe);
    calm_until_ = now + patience_;
  }
}

template <Scalar T>
auto Selector<T>::search_since(Index start, Index held_out, const search::Candidate& previous,
                               search::Gate& gate) const -> Finding {
  gate.fit(history_.rows(start));
  const Index past = std::max({kPastRows, previous.depth(), given_depth(constraints_)});
  const Rows<double> raw = history_.rows(std::max(start - past, history_.begin()));
  const Index first = raw.count - (history_.end() - start);
  Vector<double> values(raw.data, raw.data + raw.count * raw.dim);
  const Grid<double> clean{values.data(), raw.count, raw.dim};
  for (Index t = 0; t < raw.count; ++t) {
    for (Index j = 0; j < raw.dim; ++j) {
      if (gate.rejects(j, raw[t][j])) clean[t][j] = kNaN;
    }
  }

  const search::Excerpt excerpt(clean.rows(0, clean.count - held_out), kParts<T>, first,
                                asked_.scale);
  search::Constraints constraints = constraints_;
  constraints.restless = short_regimes_ >= kRestless;
  Finding finding{search::find_model(excerpt, constraints, previous)};
  search::Candidate& candidate = finding.candidate;
  finding.share = candidate.error / excerpt.variance(excerpt.target());
  finding.error = candidate.error * squared(excerpt.target_scale());
  const Index from = std::max<Index>(first - candidate.depth(), 0);
  finding.rows.resize((raw.count - from) * (inputs_ + 1));
  std::copy(values.begin() + from * raw.dim, values.end(),
            as_real(Output<T>(finding.rows)).begin());
  const Index learned = raw.count - held_out - from - candidate.depth();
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
  Rows<T> rows = finding.rows_of(inputs_);
  const Index count = std::min(rows.count, kPastRows + finding.candidate.depth());
  rows = rows.rows(rows.count - count, count);
  const Index scored = (count - finding.candidate.depth()) / 2;
  if (scored < 4) return false;
  const auto error_of = [&](Recipe recipe) {
    recipe.settings["warmup"] = 32;
    Pipeline<T> pipeline(recipe, inputs_, false);
    mean_error(pipeline, rows.rows(0, count - scored), count - scored);
    return mean_error(pipeline, rows, scored);
  };
  return error_of(widely) < 0.95 * error_of(finding.recipe);
}

template <Scalar T>
Pipeline<T> Selector<T>::trained(const Finding& finding, Index held_out) const {
  Rows<T> rows = finding.rows_of(inputs_);
  rows.count -= held_out;
  Pipeline<T> pipeline(finding.recipe, inputs_, with_baseline_);
  pipeline.absorb(rows.columns(0, inputs_), last_column(rows));
  pipeline.settle();
  return pipeline;
}

template <Scalar T>
void Selector<T>::adopt(const Finding& finding, Pipeline<T> next, Pipeline<T>& current) {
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
  archive("short regimes", short_regimes_);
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
