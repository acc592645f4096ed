#pragma once

#include "kadapt/linear/lms.hpp"

/// Equalisers that make their own targets. Each starts as a plain delay: 1 at one weight.
namespace kadapt {

inline void describe_centre(Fields& field, Index& centre) {
  field("centre", centre, between(-1, limits::kInputs),
        "The weight that starts at 1; -1 is the middle one");
}

template <Scalar T>
void start_as_delay(Output<T> w, Index centre) {
  Fields::require(centre < std::ssize(w), "centre must be below the number of inputs");
  w[centre < 0 ? w.size() / 2 : centre] = 1;
}

/// Descends (|ŷ|² − modulus)², and so needs no targets: w += step·(modulus − |ŷ|²)·ŷ·x
template <Scalar T>
class ConstantModulus final : public LinearFilter<T> {
  using R = RealOf<T>;

 public:
  struct Options {
    double step = 0;
    double modulus = 1;
    Index centre = -1;

    void describe(Fields& field) {
      field("modulus", modulus, above(0), "E|s|⁴/E|s|² of the symbols");
      field.untunable();
      // The first outputs are as large as the inputs, and the later ones as the symbols.
      const double loudest = std::max(modulus, field.survey().power());
      field("step", step, above(0), "Learning rate", 0.01 / loudest * follows::kInverseEnergy);
      describe_centre(field, centre);
    }
  };
  static constexpr About about{
      "cma", "CMA", "Constant-modulus blind equaliser",
      "Godard, Self-recovering equalization and carrier tracking in two-dimensional data "
      "communication systems, IEEE Trans. Commun. 28(11), 1980",
      false};

  ConstantModulus(Index dim, const Options& options) : LinearFilter<T>(dim), options_(options) {
    start_as_delay<T>(this->w_, options.centre);
  }

  T update(Input<T> x, T /*y*/) override {
    const T output = this->estimate(x);
    simd::add_conjugate<T>(this->w_,
                           R(options_.step * (options_.modulus - squared(output))) * output, x);
    return output;
  }

 private:
  Options options_;
};

/// NLMS towards the given targets for the first `training` samples, and from then on towards the
/// nearest symbol of a PAM or, for complex data, square QAM constellation.
template <Scalar T>
class DecisionDirected final : public LinearFilter<T> {
  using R = RealOf<T>;

 public:
  struct Options : NlmsRule {
    Index levels = 2;
    double power = 1;
    Index training = 0;
    Index centre = -1;

    void describe(Fields& field) {
      step = 0.05;
      NlmsRule::describe(field);
      field("levels", levels, between(2, 256),
            "Symbol values on each axis: 2 is BPSK or QPSK, 4 is 4-PAM or 16-QAM");
      field("power", power, above(0), "Mean power of the symbols");
      field.untunable();
      field("training", training, between(0, 1e15), "Samples at the start whose targets are used");
      describe_centre(field, centre);
    }
  };
  static constexpr About about{"dd-nlms", "DDNLMS", "Decision-directed equaliser",
                               "Lucky, Techniques for adaptive equalization of digital "
                               "communication systems, Bell Syst. Tech. J. 45(2), 1966",
                               false};

  DecisionDirected(Index dim, const Options& options)
      : LinearFilter<T>(dim),
        options_(options),
        spacing_(R(std::sqrt(12 * options.power /
                             double(kParts<T> * (options.levels * options.levels - 1))))) {
    if (options.training == 0) start_as_delay<T>(this->w_, options.centre);
  }

  T update(Input<T> x, T y) override {
    const T output = this->estimate(x);
    if (trained_ < options_.training) {
      ++trained_;
    } else {
      y = output;
      const R edge = R(options_.levels - 1) / 2;
      for (R& part : as_real(Output<T>(&y, 1))) {
        part = spacing_ * (std::clamp(std::round(part / spacing_ + edge), R(0), 2 * edge) - edge);
      }
    }
    simd::add_conjugate<T>(this->w_, options_.gain(y - output, simd::energy<T>(x)), x);
    return output;
  }

  void state(Archive& archive) override {
    LinearFilter<T>::state(archive);
    archive("trained", trained_);
  }

 private:
  Options options_;
  R spacing_;
  Index trained_ = 0;
};

}  // namespace kadapt
