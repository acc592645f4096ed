#pragma once

#include <array>

#include "kadapt/batch/smoothing/direct_fit.hpp"

namespace kadapt::smoothing {

/// Local polynomials in one dimension at a cost that does not grow with the neighbourhood.
///
/// Each side of a tricube, Epanechnikov or uniform weight is a polynomial, so every sum that a fit
/// needs is a combination of the power sums of that side's rows, which change by a few rows from
/// one point to the next. The powers are taken about an anchor, and summed afresh whenever the
/// point has moved a fraction of the width from it, so they are never large and errors cannot pile
/// up.
template <Index kDegree, Index kWeightDegree, bool kVariance>
class RunningFit {
 public:
  RunningFit(const Sample& sample, const Neighbourhood& neighbourhood, const Wanted& wanted)
      : sample_(sample), x_(sample.x[0]), neighbourhood_(neighbourhood), wanted_(wanted) {}

  /// Points must come in order. Returns false where the result would not be accurate.
  bool fit(double point, LocalFits& fits, Index at) {
    if (!move_to(point)) return false;
    const double u = (point - anchor_) / unit_;
    std::array<double, kSums> sums{};
    std::array<double, kSums> squared_sums{};
    std::array<double, kTerms> targets{};
    for (const Index side : {0, 1}) {
      const auto weight = weight_polynomial(u, (side == 0 ? -unit_ : unit_) / span_.width);
      combine(sums, weight, sides_[side].powers);
      combine(targets, weight, sides_[side].targets);
      if constexpr (kVariance)
        combine(squared_sums, product(weight, weight), sides_[side].squared_powers);
    }

    // Gaussian elimination, for the coefficients and for the powers of u at once.
    std::array<std::array<double, kTerms + 2>, kTerms> a{};
    for (Index i = 0; i < kTerms; ++i) {
      for (Index j = 0; j < kTerms; ++j) a[i][j] = sums[i + j];
      a[i][kTerms] = targets[i];
      a[i][kTerms + 1] = i == 0 ? 1 : a[i - 1][kTerms + 1] * u;
    }
    for (Index k = 0; k < kTerms; ++k) {
      if (!(a[k][k] > kLeastPivot * mass_)) return false;
      const double reciprocal = 1 / a[k][k];
      for (Index j = k + 1; j < kTerms + 2; ++j) a[k][j] *= reciprocal;
      for (Index i = 0; i < kTerms; ++i) {
        for (Index j = k + 1; i != k && j < kTerms + 2; ++j) a[i][j] -= a[i][k] * a[k][j];
      }
    }

    double value = 0;
    double influence = 0;
    double variance = 0;
    double derivative = 0;
    for (Index i = kTerms - 1; i >= 0; --i) {
      value = value * u + a[i][kTerms];
      influence = influence * u + a[i][kTerms + 1];
      for (Index j = 0; kVariance && j < kTerms; ++j)
        variance += a[i][kTerms + 1] * a[j][kTerms + 1] * squared_sums[i + j];
      if (wanted_.order == 0 || i < wanted_.order) continue;
      double factor = 1;
      for (Index k = 0; k < wanted_.order; ++k) factor *= double(i - k) / unit_;
      derivative = derivative * u + factor * a[i][kTerms];
    }
    fits.values[at] = level_ + value;
    fits.influence[at] = influence;
    if constexpr (kVariance) fits.variances[at] = variance;
    if (wanted_.order > 0) fits.derivatives[at] = derivative;
    return true;
  }

 private:
  static constexpr Index kTerms = kDegree + 1;
  static constexpr Index kSums = 2 * kDegree + 1;
  /// Of the weight that has passed through the sums, whose rounding errors are 10⁻¹⁵ of it.
  static constexpr double kLeastPivot = 3e-7;

  struct Side {
    std::array<double, kSums + kWeightDegree> powers{};
    std::array<double, kTerms + kWeightDegree> targets{};
    std::array<double, kVariance ? kSums + 2 * kWeightDegree : 0> squared_powers{};
  };

  bool move_to(double point) {
    const Span next = unit_ > 0 ? follow(point) : span_at(sample_, neighbourhood_, point);
    if (!(next.width > 0) || next.first == next.end) {
      unit_ = 0;
      return false;
    }
    if (std::abs(point - anchor_) > 0.25 * next.width ||
        std::abs(next.width - unit_) > 0.3 * unit_ || next.first >= middle_) {
      unit_ = next.width;
      anchor_ = point + 0.15 * unit_;
      level_ = sample_.y[(next.first + next.end) / 2];
      sides_ = {};
      mass_ = 0;
      middle_ =
          std::clamp<Index>(std::ranges::lower_bound(x_, point) - x_.begin(), next.first, next.end);
      span_ = {middle_, middle_};
    }
    while (span_.end < next.end) take(sides_[1], span_.end++, 1);
    while (span_.first > next.first) take(sides_[0], --span_.first, 1);
    for (; middle_ < next.end && x_[middle_] < point; ++middle_) {
      take(sides_[1], middle_, -1);
      take(sides_[0], middle_, 1);
    }
    while (span_.first < next.first) take(sides_[0], span_.first++, -1);
    span_.width = next.width;
    return x_[span_.end - 1] - point <= next.width * (1 + 1e-9) &&
           point - x_[span_.first] <= next.width * (1 + 1e-9);
  }

  /// The span at the next point, by stepping from the last.
  Span follow(double point) {
    const Index n = sample_.size();
    Span next{span_.first, span_.end, neighbourhood_.stretch};
    if (const Index count = neighbourhood_.count; count > 0) {
      nearest_ = std::max(nearest_, std::min(span_.first, n - count));
      while (nearest_ + count < n && point - x_[nearest_] > x_[nearest_ + count] - point)
        ++nearest_;
      next.width *= std::max(point - x_[nearest_], x_[nearest_ + count - 1] - point);
    }
    while (next.end < n && x_[next.end] - point <= next.width) ++next.end;
    while (next.first < next.end && point - x_[next.first] > next.width) ++next.first;
    return next;
  }

  void take(Side& side, Index row, double sign) {
    const double u = (x_[row] - anchor_) * (1 / unit_);
    const double y = sample_.y[row] - level_;
    const double weight = sign * sample_.weights[row];
    const double share = kVariance ? sample_.weights[row] / sample_.precisions[row] : 0;
    mass_ += sample_.weights[row];
    // Two powers at a time: half the chain of multiplications, and pairs for the vector unit.
    std::array<double, kSums + (kVariance ? 2 : 1) * kWeightDegree + 1> powers{weight, weight * u};
    for (std::size_t p = 2; p < powers.size(); ++p) powers[p] = powers[p - 2] * (u * u);
    for (std::size_t p = 0; p < side.powers.size(); ++p) side.powers[p] += powers[p];
    for (std::size_t p = 0; p < side.targets.size(); ++p) side.targets[p] += y * powers[p];
    for (std::size_t p = 0; p < side.squared_powers.size(); ++p)
      side.squared_powers[p] += share * powers[p];
  }

  /// The weight as a polynomial in the rows' u, where t = rate·(u − centre).
  static std::array<double, kWeightDegree + 1> weight_polynomial(double centre, double rate) {
    const std::array t{-rate * centre, rate};
    const auto one_minus = [](auto polynomial) {
      for (double& coefficient : polynomial) coefficient = -coefficient;
      polynomial[0] += 1;
      return polynomial;
    };
    if constexpr (kWeightDegree == 0) {
      return {1};
    } else if constexpr (kWeightDegree == 2) {
      return one_minus(product(t, t));
    } else {
      const auto rest = one_minus(product(product(t, t), t));
      return product(product(rest, rest), rest);
    }
  }

  template <std::size_t kA, std::size_t kB>
  static std::array<double, kA + kB - 1> product(const std::array<double, kA>& a,
                                                 const std::array<double, kB>& b) {
    std::array<double, kA + kB - 1> c{};
    for (std::size_t i = 0; i < kA; ++i) {
      for (std::size_t j = 0; j < kB; ++j) c[i + j] += a[i] * b[j];
    }
    return c;
  }

  static void combine(auto& sums, const auto& weight, const auto& powers) {
    for (std::size_t p = 0; p < weight.size(); ++p) {
      for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += weight[p] * powers[p + j];
    }
  }

  const Sample& sample_;
  Input<double> x_;
  Neighbourhood neighbourhood_;
  Wanted wanted_;
  double anchor_ = 0;
  /// The width when the anchor was set; 0 if there is none.
  double unit_ = 0;
  double level_ = 0;
  double mass_ = 0;
  Span span_;
  /// The first row of the right side, and of the `count` nearest.
  Index middle_ = 0;
  Index nearest_ = 0;
  std::array<Side, 2> sides_{};
};

}  // namespace kadapt::smoothing
