#pragma once

#include "kadapt/linear/lms.hpp"
#include "kadapt/parts/ring.hpp"

namespace kadapt {

/// NLMS about the means of the latest `window` samples.
template <Scalar T>
class CentredNlms final : public LinearFilter<T> {
  using R = RealOf<T>;

 public:
  struct Options : NlmsRule {
    Index window = 500;

    void describe(Fields& field) {
      field("step", step, above(0).below(2), "Share of each error learned");
      constexpr Guess kSpread =
          follows::quantity("mean ‖x − x̄‖²", [](const Survey& s) { return s.spread; });
      field("eps", eps, at_least(0), "Guard against a faint input", 0.01 * kSpread);
      field("window", window, between(1, limits::kInputs), "Samples in the means");
    }
  };
  static constexpr About about{"oc-nlms", "OCNLMS", "Online-centred NLMS",
                               "Cejnek, Vrba, Online centered NLMS algorithm for concept drift "
                               "compensation, Neural Network World 31(5), 2021"};

  CentredNlms(Index dim, const Options& options)
      : LinearFilter<T>(dim),
        rule_(options),
        ring_(options.window),
        samples_(0, dim + 1),
        sums_(dim + 1),
        centred_(dim) {
    require_within_limit("values in the window", dim * options.window,
                         limits::kMatrixSide * limits::kMatrixSide);
  }

  T update(Input<T> x, T y) override {
    const T estimate = estimate_centred(x, centred_);
    if (ring_.size() > 0)
      simd::add_conjugate<T>(this->w_, rule_.gain(y - estimate, simd::energy<T>(centred_)),
                             centred_);
    store(x, y);
    return estimate;
  }

  void predict(const Batch<T>& batch) const override {
    Vector<T> centred(batch.x.dim);
    for (Index i = 0; i < batch.size(); ++i)
      batch.prediction[i] = estimate_centred(batch.x[i], centred);
  }

  void state(Archive& archive) override {
    LinearFilter<T>::state(archive);
    ring_.state(archive);
    archive.growing("samples", samples_, ring_.size());
    Archive::require(samples_.count() == ring_.size(), "samples");
    archive("sums", sums_);
  }

 private:
  T estimate_centred(Input<T> x, Output<T> centred) const {
    const R share = ratio(R(1), R(ring_.size()));
    std::ranges::copy(x, centred.begin());
    simd::add_scaled<T>(centred, T(-share), Input<T>(sums_).first(x.size()));
    return this->estimate(centred) + share * sums_.back();
  }

  void store(Input<T> x, T y) {
    const bool replaces = ring_.full();
    const Index place = ring_.advance();
    samples_.resize(ring_.size(), samples_.dim());
    if (replaces) simd::add_scaled<T>(sums_, T(-1), samples_[place]);
    *std::ranges::copy(x, samples_[place].begin()).out = y;
    simd::add_scaled<T>(sums_, T(1), samples_[place]);
    if (!replaces || place > 0) return;
    std::ranges::fill(sums_, T{});  // once a round, or rounding errors would pile up
    for (Index j = 0; j < ring_.size(); ++j) simd::add_scaled<T>(sums_, T(1), samples_[j]);
  }

  NlmsRule rule_;
  Ring ring_;
  Matrix<T> samples_;  // each input, then its target
  Vector<T> sums_;
  Vector<T> centred_;
};

}  // namespace kadapt
