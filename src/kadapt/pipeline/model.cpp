#include "kadapt/pipeline/model.hpp"

#include <fmt/core.h>

#include "kadapt/core/interrupt.hpp"

namespace kadapt {

template <Scalar T>
Model<T>::Model(const Recipe& recipe, Index inputs, bool with_baseline)
    : inputs_(inputs),
      selector_(recipe.automatic() ? std::make_optional<Selector<T>>(recipe, inputs, with_baseline)
                                   : std::nullopt),
      pipeline_(selector_ ? selector_->opening() : Pipeline<T>(recipe, inputs, with_baseline)) {}

template <Scalar T>
Model<T>::Model(Filter<T> filter) : inputs_(filter.inputs()), pipeline_(std::move(filter)) {}

template <Scalar T>
Model<T>::Model(Index inputs, std::optional<Selector<T>> selector, Pipeline<T> pipeline)
    : inputs_(inputs), selector_(std::move(selector)), pipeline_(std::move(pipeline)) {}

template <Scalar T>
void Model<T>::run(const Samples<T>& samples, bool skip_missing) {
  if (samples.targets.empty() && samples.size() > 0) throw UsageError("learning needs targets");
  check_stream(samples, inputs_, skip_missing);
  constexpr Index kRowsAtOnce = 3072;
  for (Index first = 0; first < samples.size(); first += kRowsAtOnce) {
    if (first > 0) stop_if_interrupted();
    const InterruptScope whole;
    const Samples<T> part = samples.part(first, kRowsAtOnce);
    try {
      selector_ ? selector_->run(pipeline_, part) : pipeline_.run(part);
    } catch (const RowError& error) {
      throw error.after(first);
    }
  }
  for (Index i = 0; skip_missing && i < samples.size(); ++i) {
    if (!std::ranges::all_of(samples.inputs[i], is_finite<T>))
      samples.prediction[i] = missing_value<T>();
  }
}

template <Scalar T>
std::vector<T> Model<T>::run(Rows<T> inputs, Input<T> targets) {
  std::vector<T> prediction(inputs.count);
  run({inputs, targets, prediction});
  return prediction;
}

template <Scalar T>
Compressed<Model<T>> Model<T>::compressed(const CompressionOptions& options) const {
  auto [pipeline, error] = pipeline_.compressed(options);
  return {Model(inputs_, std::nullopt, std::move(pipeline)), error};
}

template <Scalar T>
Model<T> Model<T>::load(Archive& archive) {
  Index inputs = 0;
  archive("signals", inputs, limits::kInputs);
  Pipeline<T> pipeline = Pipeline<T>::load(archive, inputs);
  bool automatic = false;
  archive("automatic", automatic);
  std::optional<Selector<T>> selector;
  if (automatic) {
    Recipe asked;
    asked.state(archive);
    selector.emplace(asked, inputs, pipeline.has_baseline()).state(archive);
  }
  return {inputs, std::move(selector), std::move(pipeline)};
}

template <Scalar T>
void Model<T>::save(Archive& archive) const {
  Index inputs = inputs_;
  archive("signals", inputs);
  pipeline_.save(archive);
  bool is_automatic = automatic();
  archive("automatic", is_automatic);
  if (!selector_) return;
  Recipe(selector_->asked()).state(archive);
  const_cast<Selector<T>&>(*selector_).state(archive);  // an archive that writes changes nothing
}

template <Scalar T>
void check_stream(const Samples<T>& samples, Index inputs, bool skip_missing) {
  if (samples.inputs.dim != inputs) {
    throw UsageError(fmt::format("the model takes {} inputs, not {}", inputs, samples.inputs.dim));
  }
  if (!samples.targets.empty() && std::ssize(samples.targets) != samples.size()) {
    throw UsageError(
        fmt::format("there are {} rows but {} targets", samples.size(), samples.targets.size()));
  }
  check_samples<T>(samples.inputs, samples.targets, skip_missing);
}

KADAPT_INSTANTIATE(Model);
KADAPT_INSTANTIATE_SCALAR(check_stream);

}  // namespace kadapt
