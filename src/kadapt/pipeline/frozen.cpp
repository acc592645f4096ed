#include "kadapt/pipeline/frozen.hpp"

#include "kadapt/core/interrupt.hpp"

namespace kadapt {

template <Scalar T>
Frozen<T>::Frozen(const Pipeline<T>& pipeline, const Outlook& outlook)
    : pipeline_(pipeline),
      outlook_(outlook),
      model_{false, pipeline.feed()},
      baseline_{true, pipeline.feed()} {
  if (outlook.horizon < 1) throw UsageError("the horizon must be at least 1");
  require_within_limit("steps of horizon", outlook.horizon, kLongestHorizon);
  if (outlook.free_run && outlook.horizon > 1) throw UsageError("a free run has no horizon");
  if (outlook.restart) {
    model_.feed.restart();
    baseline_.feed.restart();
  }
  if (!pipeline.feed().has_target_lags()) outlook_ = {};
  for (const Window& window : {pipeline.recipe().lags, pipeline.recipe().kernel_lags}) {
    if (!window.given()) continue;
    target_lag_.resize(target_lag_.size() + window.size() - window.target->size());
    target_lag_.insert(target_lag_.end(), window.target->begin(), window.target->end());
  }
  depth_ = std::min(std::ranges::max(target_lag_), outlook_.horizon);
}

template <Scalar T>
void Frozen<T>::run(const Samples<T>& samples) {
  const bool needs_targets = outlook_.free_run ? model_.rows < outlook_.given : depth_ > 0;
  if (needs_targets && samples.targets.empty() && samples.size() > 0) {
    throw UsageError("this model predicts from past targets: give them, or ask for a free run");
  }
  run(model_, samples);
  if (samples.linear.empty()) return;
  if (pipeline_.has_baseline()) {
    run(baseline_, {samples.inputs, samples.targets, samples.linear});
  } else {
    std::ranges::fill(samples.linear, missing_value<T>());
  }
}

template <Scalar T>
void Frozen<T>::run(Track& track, const Samples<T>& all) const {
  for (Index done = 0; done < all.size();) {
    if (done > 0) stop_if_interrupted();
    const bool simulating = outlook_.free_run && track.rows >= outlook_.given;
    Samples<T> samples = all.part(done);
    if (outlook_.free_run && !simulating) samples = samples.part(0, outlook_.given - track.rows);
    const auto stretch = track.feed.push(samples.inputs, simulating ? Input<T>() : samples.targets);
    samples = samples.part(0, stretch.rows.count);

    answer(track, stretch.rows, samples);
    if (T& latest = samples.prediction[0]; stretch.target_missing) {
      if (!all_usable<T>({}, {&latest, 1})) {
        if (!track.linear)
          throw RowError(RowError::Kind::diverged, done, "the free run has diverged");
        latest = sign(latest) * std::sqrt(limits::kMagnitude<T>);
      }
      simulating ? track.feed.assume_target(latest) : track.feed.fill_target(latest);
    }
    if (outlook_.horizon > 1) look_further(track, stretch.rows, samples);
    if (stretch.input_missing) samples.prediction[0] = missing_value<T>();
    const bool scorable = simulating ? samples.targets.empty() || is_finite(samples.targets[0])
                                     : !stretch.target_missing;
    std::ranges::fill(samples.whole, scorable && !stretch.input_missing && !stretch.filled);
    track.rows += samples.size();
    done += samples.size();
  }
}

template <Scalar T>
void Frozen<T>::answer(const Track& track, Rows<T> rows, const Samples<T>& samples) const {
  if (track.linear) {
    pipeline_.predict_linear(rows, samples.prediction);
  } else {
    pipeline_.predict(rows, samples.prediction, samples.variance);
  }
}

// The h-step prediction of a row takes, for its target at lag l < h, the (h − l)-step prediction of
// that earlier row. So each horizon is one more pass over the whole stretch.
template <Scalar T>
void Frozen<T>::look_further(Track& track, Rows<T> known, const Samples<T>& samples) const {
  const Index count = samples.size();
  track.steps.resize(outlook_.horizon, std::max(track.steps.dim(), depth_ + count));
  Matrix<T> rows(known);
  for (Index h = 1; h <= outlook_.horizon; ++h) {
    for (Index j = 0; j < rows.dim(); ++j) {
      const Index lag = target_lag_[j];
      if (lag == 0 || lag >= h) continue;
      for (Index i = std::max<Index>(lag - track.rows, 0); i < count; ++i) {
        const T earlier = track.steps[h - lag - 1][depth_ + i - lag];
        if (!all_usable<T>({}, {&earlier, 1})) continue;  // already past saving
        rows[i][j] = earlier;
      }
    }
    if (h > 1) answer(track, rows.grid(), {{}, {}, samples.prediction});
    std::ranges::copy(samples.prediction, &track.steps[h - 1][depth_]);
  }
  for (Index h = 0; h < outlook_.horizon; ++h) {
    std::copy_n(&track.steps[h][count], depth_, track.steps[h].data());
  }
  std::ranges::fill(samples.variance, kNaN);  // it describes one step
}

template <Scalar T>
std::vector<T> Frozen<T>::forecast(Index count) const {
  if (pipeline_.recipe().lags.inputs->size() > 0) {
    throw UsageError("a model with inputs cannot forecast without their future values");
  }
  Frozen simulation(pipeline_, {.free_run = true});
  simulation.model_.feed = model_.feed;
  std::vector<T> values(count);
  simulation.run({{values.data(), count, 0}, {}, values});
  return values;
}

KADAPT_INSTANTIATE(Frozen);

}  // namespace kadapt
