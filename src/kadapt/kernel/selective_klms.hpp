#pragma once

#include "kadapt/kernel/qklms.hpp"

namespace kadapt {

/// KLMS that weighs each error by `Variant::weight(error, f)`; a sample of weight 0 is dropped.
template <Scalar T, class Variant>
class SelectiveKlms final : public KernelFilter<T> {
  using KernelFilter<T>::f_;

 public:
  using Options = Variant;
  static constexpr About about = Options::about;

  SelectiveKlms(Index dim, const Options& options)
      : KernelFilter<T>(dim, options), options_(options) {}

  T update(Input<T> x, T y) override {
    const T estimate = f_.next(x);
    const double weight = options_.weight(magnitude(y - estimate), f_);
    if (weight > 0) f_.place(RealOf<T>(options_.step * weight) * (y - estimate));
    return estimate;
  }

 private:
  Options options_;
};

inline constexpr std::string_view kLiu2010 =
    "Liu, Príncipe, Haykin, Kernel Adaptive Filtering, Wiley, 2010";

/// Learns only from an input that is far from every centre, and badly predicted.
struct NoveltyOptions : KlmsOptions {
  static constexpr About about{"nc-klms", "NCKLMS", "Kernel LMS with the novelty criterion",
                               kLiu2010};
  double radius = 0;
  double margin = 0;

  void describe(Fields& field) {
    KlmsOptions::describe(field);
    field("radius", radius, at_least(0), "An input this near a centre is dropped",
          0.05 * follows::kWidth);
    field("margin", margin, at_least(0), "So is one with an error this small",
          0.05 * follows::kTargetRms);
  }

  double weight(double error, auto& f) const {
    return error > margin && !f.nearest().within(radius) ? 1 : 0;
  }
};

/// Learns only from a sample that is surprising, but not so much as to be an outlier. Surprise is
/// the negative log-likelihood, with the variance r that the nearest centre alone would leave.
struct SurpriseOptions : KlmsOptions {
  static constexpr About about{"sc-klms", "SCKLMS", "Kernel LMS with the surprise criterion",
                               kLiu2010};
  double prior = 1;
  double noise = 0;
  double threshold = -1.5;
  double outlier = 200;

  void describe(Fields& field) {
    KlmsOptions::describe(field);
    field("prior", prior, above(0), "Variance of the function", follows::kTargetPower);
    field("noise", noise, above(0), "Variance of the noise", 0.01 * follows::kTargetPower);
    field("threshold", threshold, {}, "Least surprise, ½·ln(r/prior) + e²/2r, that is learned");
    field("outlier", outlier, above(0).up_to(kInfinity), "Most surprise that is learned");
  }

  double weight(double error, auto& f) const {
    const double variance = noise + prior * (1 - squared(f.nearest_similarity()));
    const double surprise = std::log(variance / prior) / 2 + squared(error) / (2 * variance);
    return surprise >= threshold && surprise <= outlier ? 1 : 0;
  }
};

/// Large errors count for little, so impulsive noise does not disturb it.
struct CorrentropyOptions : KlmsOptions {
  static constexpr About about{"kmc", "KMC", "Kernel maximum correntropy",
                               "Zhao, Chen, Príncipe, Kernel adaptive filtering with maximum "
                               "correntropy criterion, IJCNN, 2011"};
  double gain = 0;

  void describe(Fields& field) {
    KlmsOptions::describe(field);
    field("gain", gain, at_least(0), "An error counts exp(−gain·e²) times",
          0.25 * follows::kInverseTargetPower);
  }

  double weight(double error, auto& /*f*/) const { return std::exp(-gain * squared(error)); }
};

template <Scalar T>
using NoveltyKlms = SelectiveKlms<T, NoveltyOptions>;
template <Scalar T>
using SurpriseKlms = SelectiveKlms<T, SurpriseOptions>;
template <Scalar T>
using Kmc = SelectiveKlms<T, CorrentropyOptions>;

}  // namespace kadapt
