#include "kadapt/catalogue/filter.hpp"

#include <fmt/core.h>

#include "kadapt/catalogue/compression-inl.hpp"
#include "kadapt/core/denormals.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {
namespace {

constexpr Index kRowsAtOnce = 768;

template <Scalar T>
std::optional<Embedding<T>> make_delay_line(Index inputs, Index taps) {
  if (inputs < 1) throw UsageError("a filter needs at least one input");
  require_within_limit("inputs per row", inputs * taps, limits::kInputs);
  if (taps == 1) return std::nullopt;
  std::vector<Taps> lines;
  for (Index signal = 0; signal < inputs; ++signal)
    lines.push_back({signal, lag_range(0, taps - 1)});
  return Embedding<T>(inputs, lines);
}

/// Calls `f(part, first row)` on consecutive parts of the batch, with their delay lines applied.
template <Scalar T, class F>
void each_part(const Batch<T>& batch, std::optional<Embedding<T>>& delay_line, Index rows,
               const F& f) {
  const FlushDenormals flush;
  if (delay_line) rows = delay_line->block_rows();
  for (Index first = 0; first < batch.size(); first += rows) {
    if (first > 0) stop_if_interrupted();
    const InterruptScope whole;
    const Batch<T> part = batch.part(first, rows);
    f(delay_line ? part.with_inputs(delay_line->push(part.x)) : part, first);
  }
}

}  // namespace

template <Scalar T>
Filter<T>::Filter(std::string_view name, Index inputs, const Settings& settings, Scaling scaling)
    : Filter(Blueprint(name, settings), inputs, scaling) {}

template <Scalar T>
Filter<T>::Filter(Archive& archive) : Filter(Header().state(archive)) {
  state(archive);
}

template <Scalar T>
Filter<T>::Filter(const Header& header)
    : Filter(header.name, header.inputs, header.settings, Scaling(header.scaling)) {}

template <Scalar T>
Filter<T>::Filter(Blueprint blueprint, Index inputs, Scaling scaling)
    : inputs_(inputs),
      scaling_(scaling),
      delay_line_(make_delay_line<T>(inputs, blueprint.taps())),
      core_(std::move(blueprint), delay_line_ ? delay_line_->dim() : inputs, scaling) {}

template <Scalar T>
T Filter<T>::update(Input<T> x, T y) {
  const bool usable = std::ssize(x) == inputs_ && simd::peak<T>(x) <= limits::kMagnitude<T> &&
                      squared(y) <= squared(limits::kMagnitude<T>) &&
                      blueprint().loss().is_normal();
  if (!usable) check({as_row(x), {&y, 1}, {&y, 1}}, true);
  guard_.require_sound();
  const FlushDenormals flush;
  const T prediction = core_.update(delay_line_ ? delay_line_->push(as_row(x))[0] : x, y);
  guard_.check(prediction, y, blueprint());
  return prediction;
}

template <Scalar T>
std::vector<T> Filter<T>::run(Rows<T> x, Input<T> y) {
  std::vector<T> prediction(x.count);
  run({x, y, prediction});
  return prediction;
}

template <Scalar T>
void Filter<T>::run(const Batch<T>& batch) {
  check(batch, true);
  std::ranges::fill(batch.variance, kNaN);
  each_part(batch, delay_line_, kRowsAtOnce, [&](const Batch<T>& part, Index first) {
    core_.run(part);
    try {
      guard_.check<T>(part.prediction, part.y, blueprint());
    } catch (const RowError& error) {
      throw error.after(first);
    }
  });
}

template <Scalar T>
T Filter<T>::predict(Input<T> x) const {
  T prediction{};
  predict({as_row(x), {}, {&prediction, 1}});
  return prediction;
}

template <Scalar T>
std::vector<T> Filter<T>::predict(Rows<T> x) const {
  std::vector<T> prediction(x.count);
  predict({x, {}, prediction});
  return prediction;
}

template <Scalar T>
void Filter<T>::predict(const Batch<T>& batch) const {
  check(batch, false);
  std::ranges::fill(batch.variance, kNaN);
  std::optional<Embedding<T>> delay_line = delay_line_;
  each_part(batch, delay_line, 8 * kRowsAtOnce,
            [&](const Batch<T>& part, Index /*first*/) { core_.predict(part); });
}

template <Scalar T>
void Filter<T>::absorb(Rows<T> x, Input<T> y) {
  Vector<T> unused(x.count);
  const Batch<T> batch{x, y, unused};
  check(batch, true);
  each_part(batch, delay_line_, kRowsAtOnce, [&](const Batch<T>& part, Index /*first*/) {
    core_.absorb(part.x, part.y);
    guard_.check<T>(part.prediction, part.y, blueprint());
  });
}

template <Scalar T>
void Filter<T>::settle() {
  const FlushDenormals flush;
  core_.settle();
}

template <Scalar T>
void Filter<T>::reset() {
  *this = Filter(blueprint(), inputs_, scaling_);
}

template <Scalar T>
void Filter<T>::set_weights(Input<T> weights) {
  if (const std::size_t count = learner().weights().size(); weights.size() != count) {
    throw UsageError(fmt::format("the filter has {} weights, not {}", count, weights.size()));
  }
  if (simd::peak<T>(weights) > limits::kMagnitude<T>) throw UsageError("weights must be finite");
  core_.set_weights(weights);
}

template <Scalar T>
void Filter<T>::check(const Batch<T>& batch, bool learning) const {
  guard_.require_sound();
  if (batch.x.dim != inputs_) {
    throw UsageError(
        fmt::format("the filter takes rows of {} inputs, not {}", inputs_, batch.x.dim));
  }
  if (learning && std::ssize(batch.y) != batch.size()) {
    throw UsageError(fmt::format("there are {} rows but {} targets", batch.size(), batch.y.size()));
  }
  if (std::ssize(batch.prediction) != batch.size() ||
      (!batch.variance.empty() && std::ssize(batch.variance) != batch.size())) {
    throw UsageError("each output must have one place for each row");
  }
  check_samples<T>(batch.x, learning ? batch.y : Input<T>());
  for (Index i = 0; learning && !blueprint().loss().is_normal() && i < batch.size(); ++i) {
    blueprint().loss().check(std::real(batch.y[i]), i);
  }
}

template <Scalar T>
void Filter<T>::save(Archive& archive) const {
  Header{std::string(blueprint().entry().about.name), inputs_, blueprint().given(), Index(scaling_)}
      .state(archive);
  const_cast<Filter&>(*this).state(archive);  // an archive that writes changes nothing
}

template <Scalar T>
auto Filter<T>::Header::state(Archive& archive) -> Header& {
  archive("filter", name);
  archive("inputs", inputs, limits::kInputs);
  archive("given", settings);
  archive("scaling", scaling, Index(Scaling::gain));
  return *this;
}

template <Scalar T>
void Filter<T>::state(Archive& archive) {
  guard_.state(archive);
  if (delay_line_) delay_line_->state(archive);
  core_.state(archive);
}

KADAPT_INSTANTIATE(Filter);

}  // namespace kadapt
