#pragma once

#include "kadapt/linear/linear_filter.hpp"
#include "kadapt/parts/ring.hpp"

namespace kadapt {

/// LMS for a filter whose output reaches the target through a known path, as a loudspeaker's does
/// in active noise control: w += step·e·Σₖ modelₖ·xₙ₋ₖ.
///
/// `update` returns what arrives at the end of the path. `predict` gives wᵀx, the drive signal.
template <Scalar T>
class FilteredXLms final : public LinearFilter<T> {
  using R = RealOf<T>;

 public:
  struct Options {
    double step = 0;
    std::vector<double> path{1};
    std::vector<double> model;

    void describe(Fields& field) {
      field("path", path, {}, "Impulse response from the filter's output to the target");
      field.untunable();
      model = path;
      field("path-model", model, {}, "The estimate of it that filters the input; by default, path");
      field.untunable();
      // The path's gain and delay both lower the largest stable step.
      double load = 0;
      for (std::size_t k = 0; k < model.size(); ++k) load += squared(model[k]) * double(k + 1);
      Fields::require(load > 0, "the path cannot be all zeros");
      field("step", step, above(0), "Learning rate; the default allows for the path",
            0.1 / load * follows::kInverseEnergy);
    }
  };
  static constexpr About about{"fx-lms", "FxLMS", "Filtered-x LMS",
                               "Widrow, Stearns, Adaptive Signal Processing, 1985", false};

  FilteredXLms(Index dim, const Options& options)
      : LinearFilter<T>(dim),
        options_(options),
        ring_(Index(std::max(options.path.size(), options.model.size()))),
        inputs_(ring_.capacity(), dim),
        outputs_(ring_.capacity()),
        gains_(ring_.capacity()) {}

  T update(Input<T> x, T y) override {
    const Index newest = ring_.advance();
    std::ranges::copy(x, inputs_[newest].begin());
    outputs_[newest] = this->estimate(x);
    T arriving{};
    for (Index k = 0; k < std::ssize(options_.path); ++k)
      arriving += R(options_.path[k]) * outputs_[ring_.place(k)];
    std::ranges::fill(gains_, T{});
    for (Index k = 0; k < std::ssize(options_.model); ++k) {
      gains_[ring_.place(k)] = R(options_.step * options_.model[k]) * (y - arriving);
    }
    simd::add_conjugate_rows<T>(this->w_, gains_, inputs_.grid());
    return arriving;
  }

  void state(Archive& archive) override {
    LinearFilter<T>::state(archive);
    ring_.state(archive);
    archive("inputs", inputs_);
    archive("outputs", outputs_);
  }

 private:
  Options options_;
  Ring ring_;
  Matrix<T> inputs_;
  Vector<T> outputs_;
  Vector<T> gains_;
};

}  // namespace kadapt
