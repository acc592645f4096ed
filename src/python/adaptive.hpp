#pragma once

#include <memory>
#include <mutex>
#include <variant>

#include "kadapt/pipeline/any_model.hpp"
#include "kadapt/pipeline/model.hpp"
#include "python/support.hpp"

namespace kadapt::python {

/// A filter or a model that several Python threads may share. Its scalar type and its number of
/// inputs come from the first data.
class Adaptive {
 public:
  /// With `bare`, a `Filter` from the recipe's name and settings; otherwise a `Model`.
  Adaptive(Recipe recipe, bool bare, bool skip_missing);
  Adaptive(const ModelFile& file, bool skip_missing);

  const Recipe& recipe() const { return recipe_; }
  /// The scalar type and the number of inputs, once started.
  std::optional<std::pair<std::string, Index>> shape() const;
  /// Does nothing if it has already started.
  void start(std::string_view type, Index inputs);
  void reset() { engine_.reset(); }

  /// These return a null object for a sample that they do not recognise.
  nb::object update(nb::handle x, nb::handle y);
  nb::object predict_one(nb::handle x);

  struct Arrays {
    Array x;
    std::optional<Array> y;
    Array prediction;
    std::optional<Array> variance{};
  };
  void run(const Arrays& arrays);
  /// `run` on each, across threads. Returns the divergence of each that had one.
  static std::map<Index, std::pair<std::string, Index>> run_all(
      const std::vector<Adaptive*>& members, const std::vector<Arrays>& arrays);
  void predict(const Arrays& arrays, const Outlook& outlook);
  nb::object forecast(Index count);

  Description describe();
  nb::object weights();
  nb::object centres();
  void set_weights(const Array& weights);

  std::pair<ModelFile, double> compressed(const Settings& settings);
  ModelFile to_file();

 private:
  template <template <class> class... Kinds>
  using OfAnyScalar = std::variant<Kinds<float>..., Kinds<double>..., Kinds<std::complex<float>>...,
                                   Kinds<std::complex<double>>...>;

  struct Engine {
    template <class Kind>
    Engine(Kind made, ScalarType scalar)
        : inputs(made.inputs()), type(scalar), learner(std::move(made)) {}

    const Index inputs;
    const ScalarType type;
    OfAnyScalar<Filter, Model> learner;
    /// A signal handler may use the learner while its own thread is between rows of a run.
    std::recursive_mutex mutex;
  };

  std::shared_ptr<Engine> started() const;
  /// `job(learner)`, with the lock and without the GIL.
  template <class Job>
  auto with_learner(const Job& job);
  template <class Step>
  nb::object with_sample(nb::handle x, nb::handle y, const Step& step);
  void run_locked(Engine& engine, const Arrays& arrays) const;

  Recipe recipe_;
  bool bare_;
  bool skip_missing_;
  /// The GIL guards this pointer; a call keeps its own copy, so `reset` cannot pull it away.
  std::shared_ptr<Engine> engine_;
};

}  // namespace kadapt::python
