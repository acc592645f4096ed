#include "python/adaptive.hpp"

#include "kadapt/core/parallel.hpp"
#include "python/sample.hpp"

namespace kadapt::python {
namespace {

template <class T>
using WeightsOf = std::vector<T>;

template <Scalar T>
const Filter<T>& filter_of(const Filter<T>& filter) {
  return filter;  // NOLINT(bugprone-return-const-ref-from-parameter): never a temporary
}
template <Scalar T>
const Filter<T>& filter_of(const Model<T>& model) {
  return model.pipeline().filter();
}

template <template <class> class Kind, Scalar T>
constexpr bool kIsBare = std::same_as<Kind<T>, Filter<T>>;

template <template <class> class Kind, Scalar T>
ModelFile file_of(const Kind<T>& learner) {
  return ModelFile{kIsBare<Kind, T> ? "filter" : "model", kScalarType<T>.name()}.holding(learner);
}

template <Scalar T>
Samples<T> samples_of(const Adaptive::Arrays& arrays) {
  const Samples<T> samples{rows_of<T>(arrays.x),
                           values_of<T>(arrays.y),
                           places_of<T>(arrays.prediction),
                           {},
                           places_of<double>(arrays.variance)};
  if (std::ssize(samples.prediction) != samples.size() ||
      (arrays.variance && std::ssize(samples.variance) != samples.size())) {
    throw UsageError("each output must have one place for each row");
  }
  return samples;
}

}  // namespace

Adaptive::Adaptive(Recipe recipe, bool bare, bool skip_missing)
    : recipe_(std::move(recipe)), bare_(bare), skip_missing_(skip_missing) {
  recipe_.check();
}

Adaptive::Adaptive(const ModelFile& file, bool skip_missing)
    : bare_(file.kind == "filter"), skip_missing_(skip_missing) {
  engine_ = file.restore([&](Archive& archive) {
    return ScalarType::named(file.scalar).visit([&]<Scalar T>(T) {
      if (bare_) {
        Filter<T> filter(archive);
        recipe_ = {std::string(filter.blueprint().entry().about.name), filter.blueprint().given()};
        return std::make_shared<Engine>(std::move(filter), kScalarType<T>);
      }
      Model<T> model = Model<T>::load(archive);
      recipe_ = model.recipe();
      return std::make_shared<Engine>(std::move(model), kScalarType<T>);
    });
  });
}

std::optional<std::pair<std::string, Index>> Adaptive::shape() const {
  if (!engine_) return std::nullopt;
  return std::pair(engine_->type.name(), engine_->inputs);
}

void Adaptive::start(std::string_view type, Index inputs) {
  if (engine_) return;
  engine_ = ScalarType::named(type).visit([&]<Scalar T>(T) {
    return bare_ ? std::make_shared<Engine>(Filter<T>(recipe_.filter, inputs, recipe_.settings),
                                            kScalarType<T>)
                 : std::make_shared<Engine>(Model<T>(recipe_, inputs, false), kScalarType<T>);
  });
}

std::shared_ptr<Adaptive::Engine> Adaptive::started() const {
  if (!engine_) throw UsageError("the filter has seen no data yet");
  return engine_;
}

template <class Job>
auto Adaptive::with_learner(const Job& job) {
  return released([&, engine = started()] {
    const std::lock_guard lock(engine->mutex);
    return std::visit(job, engine->learner);
  });
}

template <class Step>
nb::object Adaptive::with_sample(nb::handle x, nb::handle y, const Step& step) {
  // Up to this many multiplications, giving up the GIL would cost a good part of the step.
  constexpr Index kSmall = 1 << 15;
  const std::shared_ptr<Engine> engine = engine_;
  if (!engine) return {};
  const auto take = [&]<template <class> class Kind, Scalar T>(Kind<T>& learner) -> nb::object {
    thread_local Vector<T> row;
    row.resize(engine->inputs);
    T target{};
    if (!read_row<T>(x.ptr(), row) || (y.is_valid() && !read_number(y.ptr(), target))) return {};
    std::optional<nb::gil_scoped_release> no_gil;
    std::unique_lock lock(engine->mutex, std::try_to_lock);
    if (!lock || filter_of(learner).size() * filter_of(learner).inputs() > kSmall) no_gil.emplace();
    if (!lock) lock.lock();
    const T prediction = step(learner, Input<T>(row), target);
    lock.unlock();
    no_gil.reset();
    return nb::cast(Wide<T>(prediction));
  };
  return std::visit(take, engine->learner);
}

nb::object Adaptive::update(nb::handle x, nb::handle y) {
  return with_sample(
      x, y, [&]<template <class> class Kind, Scalar T>(Kind<T>& learner, Input<T> row, T target) {
        if constexpr (kIsBare<Kind, T>) {
          return learner.update(row, target);
        } else {
          T prediction{};
          learner.run({as_row(row), {&target, 1}, {&prediction, 1}}, skip_missing_);
          return prediction;
        }
      });
}

nb::object Adaptive::predict_one(nb::handle x) {
  if (!bare_) return {};
  return with_sample(x, {},
                     []<template <class> class Kind, Scalar T>(Kind<T>& learner, Input<T> row, T) {
                       return filter_of(learner).predict(row);
                     });
}

void Adaptive::run_locked(Engine& engine, const Arrays& arrays) const {
  const std::lock_guard lock(engine.mutex);
  const auto learn = [&]<template <class> class Kind, Scalar T>(Kind<T>& learner) {
    const Samples<T> samples = samples_of<T>(arrays);
    if constexpr (kIsBare<Kind, T>) {
      learner.run({samples.inputs, samples.targets, samples.prediction, samples.variance});
    } else {
      learner.run(samples, skip_missing_);
    }
  };
  std::visit(learn, engine.learner);
}

void Adaptive::run(const Arrays& arrays) {
  released([&, engine = started()] { run_locked(*engine, arrays); });
}

std::map<Index, std::pair<std::string, Index>> Adaptive::run_all(
    const std::vector<Adaptive*>& members, const std::vector<Arrays>& arrays) {
  std::vector<std::shared_ptr<Engine>> engines(members.size());
  std::ranges::transform(members, engines.begin(), &Adaptive::started);
  std::map<Index, std::pair<std::string, Index>> divergences;
  std::mutex mutex;
  released([&] {
    parallel_for(std::ssize(members), [&](Index i) {
      stop_if_interrupted();
      try {
        members[i]->run_locked(*engines[i], arrays.at(i));
      } catch (const RowError& error) {
        if (error.kind() != RowError::Kind::diverged) throw;
        const std::lock_guard lock(mutex);
        divergences[i] = {error.what(), error.row()};
      }
    });
  });
  return divergences;
}

void Adaptive::predict(const Arrays& arrays, const Outlook& outlook) {
  with_learner([&]<template <class> class Kind, Scalar T>(const Kind<T>& learner) {
    const Samples<T> samples = samples_of<T>(arrays);
    if constexpr (kIsBare<Kind, T>) {
      learner.predict({samples.inputs, {}, samples.prediction, samples.variance});
    } else {
      check_stream(samples, learner.inputs(), skip_missing_);
      Frozen<T>(learner.pipeline(), outlook).run(samples);
    }
  });
}

nb::object Adaptive::forecast(Index count) {
  return started()->type.visit([&]<Scalar T>(T) {
    return to_numpy(with_learner([&]<class Kind>(const Kind& learner) -> std::vector<T> {
      if constexpr (std::same_as<Kind, Model<T>>)
        return Frozen<T>(learner.pipeline(), {.free_run = true}).forecast(count);
      throw UsageError("only a pipeline can forecast");
    }));
  });
}

Description Adaptive::describe() {
  return with_learner([&]<template <class> class Kind, Scalar T>(const Kind<T>& learner) {
    const Filter<T>& filter = filter_of(learner);
    Description found{recipe_,
                      filter.settings(),
                      recipe_.automatic(),
                      filter.size(),
                      filter.blueprint().is_linear(),
                      filter.at_budget()};
    if constexpr (!kIsBare<Kind, T>) found.recipe = learner.pipeline().recipe();
    return found;
  });
}

nb::object Adaptive::weights() {
  using Weights = OfAnyScalar<WeightsOf>;
  Weights found =
      with_learner([](const auto& learner) { return Weights(filter_of(learner).weights()); });
  return std::visit([](auto& values) { return to_numpy(std::move(values)); }, found);
}

nb::object Adaptive::centres() {
  return to_numpy(with_learner([](const auto& learner) { return filter_of(learner).centres(); }));
}

void Adaptive::set_weights(const Array& weights) {
  with_learner([&]<template <class> class Kind, Scalar T>(Kind<T>& learner) {
    if constexpr (kIsBare<Kind, T>) return learner.set_weights(values_of<T>(weights));
    throw UsageError("a pipeline's weights are in its own scaled units, and cannot be set");
  });
}

std::pair<ModelFile, double> Adaptive::compressed(const Settings& settings) {
  const auto options = read_options<CompressionOptions>(settings, "compress");
  return with_learner([&](const auto& learner) {
    const auto [small, error] = learner.compressed(options);
    return std::pair(file_of(small), error);
  });
}

ModelFile Adaptive::to_file() {
  return with_learner([](const auto& learner) { return file_of(learner); });
}

}  // namespace kadapt::python
