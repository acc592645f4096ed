#pragma once

#include <optional>

#include "kadapt/catalogue/guard.hpp"
#include "kadapt/catalogue/warm_up.hpp"
#include "kadapt/parts/embedding.hpp"

namespace kadapt {

struct CompressionOptions {
  Index most = 200;
  double tolerance = 1e-4;

  void describe(Fields& field) {
    field("centres", most, between(1, 1000), "Most centres to keep");
    if (field.given("centres")) tolerance = 0;
    field("tol", tolerance, at_least(0).below(1),
          "Relative error at which to stop; 0 if centres is given");
  }
};

template <class Model>
struct Compressed {
  Model model;
  /// The mean squared change in the predictions, over their own mean square, near the old centres.
  double relative_error;
};

/// Any filter of the catalogue, by name.
///
///     Filter<double> f("klms", 4, {{"step", 0.5}, {"sigma", 1.0}});
///     const double prediction = f.update(x, y);
///
/// A bad name, setting or shape throws UsageError. A sample that is not finite throws RowError
/// before any state changes; so does divergence, when it happens. Any number of threads may call
/// the const members, but not while another calls the rest. An interrupt ends a call between rows.
template <Scalar T>
class Filter {
 public:
  /// For rows of `inputs` values. With the setting `taps`, each is a signal with a delay line.
  Filter(std::string_view name, Index inputs, const Settings& settings = {},
         Scaling scaling = Scaling::none);
  /// Reads what `save` wrote.
  explicit Filter(Archive& archive);

  /// Learns one sample, and returns the prediction made before.
  T update(Input<T> x, T y);
  /// `update` for each row, but much faster.
  std::vector<T> run(Rows<T> x, Input<T> y);
  void run(const Batch<T>& batch);

  /// Learns nothing. With `taps`, the rows follow those learned, and the delay line stays as it is.
  T predict(Input<T> x) const;
  std::vector<T> predict(Rows<T> x) const;
  /// A filter that has no predictive variance gives NaN for it.
  void predict(const Batch<T>& batch) const;

  /// `run` without the predictions. The warm-up is then not staged, so the filter is only ready
  /// once that is over, or after `settle`.
  void absorb(Rows<T> x, Input<T> y);
  /// Ends the warm-up now: defaults are taken from the rows so far.
  void settle();
  void reset();

  const Blueprint& blueprint() const { return core_.blueprint(); }
  Index inputs() const { return inputs_; }
  Scaling scaling() const { return scaling_; }
  bool warming_up() const { return !core_.settled(); }
  /// Every option, as now in force.
  const Settings& settings() const { return core_.current().settings(); }
  /// The number of centres or, for a linear filter, of weights.
  Index size() const { return learner().size(); }
  bool at_budget() const { return learner().at_budget(); }
  /// Complex centres come as interleaved real and imaginary parts.
  Matrix<double> centres() const { return learner().centres(); }
  std::vector<T> weights() const { return learner().weights(); }
  /// Also ends the warm-up.
  void set_weights(Input<T> weights);

  /// A `klms` with a few freely placed centres that predicts nearly as this filter does, which must
  /// be a real sum of Gaussians.
  Compressed<Filter> compressed(const CompressionOptions& options = {}) const;

  void save(Archive& archive) const;

 private:
  struct Header {
    std::string name;
    Index inputs = 0;
    Settings settings{};
    Index scaling = 0;

    Header& state(Archive& archive);
  };

  explicit Filter(const Header& header);
  Filter(Blueprint blueprint, Index inputs, Scaling scaling);

  const Learner<T>& learner() const { return core_.current().learner(); }
  void check(const Batch<T>& batch, bool learning) const;
  void state(Archive& archive);

  Index inputs_;
  Scaling scaling_;
  std::optional<Embedding<T>> delay_line_;
  WarmUp<T> core_;
  DivergenceGuard guard_;
};

}  // namespace kadapt
