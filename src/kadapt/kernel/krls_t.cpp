#include "kadapt/kernel/krls_t.hpp"

#include <array>

#include "kadapt/core/interrupt.hpp"
#include "kadapt/simd/matrices.hpp"

namespace kadapt {
namespace {

/// Forgetting towards the prior is the process with covariance forget^(|i − j|/2)·κ(xᵢ, xⱼ).
class Evidence {
 public:
  Evidence(Rows<double> x, Rows<double> y, const Kernel& kernel)
      : x_(x), y_(y), kernel_(kernel), columns_(x.dim, x.count), covariance_(x.count, x.count) {
    simd::transpose<double>(columns_.grid(), x);
  }

  /// Twice the negative log-likelihood, but for a constant, at the best scale of the process.
  double cost(double sigma, double forget, double noise) {
    const Index n = x_.count;
    kernel_.sigma = sigma;
    kernel_.tabulate<double>(covariance_.grid(), x_, columns_.grid());
    Vector<double> fading(n, 1);
    for (Index lag = 1; lag < n; ++lag) fading[lag] = fading[lag - 1] * std::sqrt(forget);
    for (Index i = 0; i < n; ++i) {
      for (Index j = i; j < n; ++j) covariance_[i][j] *= fading[j - i];
    }
    factor_.factor(covariance_.grid(), noise);
    if (factor_.size() < n) return kInfinity;

    double energy = 0;
    for (Index part = 0; part < y_.dim; ++part) {
      Vector<double> whitened(n);
      for (Index i = 0; i < n; ++i) whitened[i] = y_[i][part];
      factor_.solve_lower(whitened);
      energy += simd::energy<double>(whitened);
    }
    double log_determinant = 0;
    for (Index i = 0; i < n; ++i) log_determinant += 2 * std::log(factor_(i, i));
    return double(n) * std::log(energy) + log_determinant;
  }

 private:
  Rows<double> x_;
  Rows<double> y_;
  Kernel kernel_;
  Matrix<double> columns_;
  Matrix<double> covariance_;
  Cholesky<double> factor_;
};

}  // namespace

Settings estimate_krls_t(Rows<double> x, Rows<double> y, Kernel kernel) {
  constexpr Index kMostRows = 500;
  if (x.count != y.count || x.count < 10)
    throw UsageError("estimating needs at least 10 rows, each with a target");
  const Index first = std::max<Index>(x.count - kMostRows, 0);
  x = x.rows(first, x.count - first);
  Evidence evidence(x, y.rows(first, x.count), kernel);

  // A pattern search over the logarithms of sigma, 1 − forget and noise.
  const double width = std::log(median_distance(x));
  constexpr double kLeastRate = -16;
  const std::array low{width - 6, kLeastRate, -18.0};
  const std::array high{width + 6, std::log(0.5), 6.0};
  std::array best{width, -6.0, -3.0};
  const auto cost = [&](const std::array<double, 3>& at) {
    stop_if_interrupted();
    return evidence.cost(std::exp(at[0]), 1 - std::exp(at[1]), std::exp(at[2]));
  };
  double least = cost(best);
  for (double step = 2; step > 0.01;) {
    const double before = least;
    for (std::size_t k = 0; k < best.size(); ++k) {
      for (const double move : {step, -step}) {
        auto next = best;
        next[k] = std::clamp(best[k] + move, low[k], high[k]);
        if (const double value = cost(next); value < least) {
          least = value;
          best = next;
          break;
        }
      }
    }
    if (!(least < before - 1e-3)) step /= 2;
  }
  return {{"sigma", std::exp(best[0])},
          {"forget", best[1] > kLeastRate ? 1 - std::exp(best[1]) : 1.0},
          {"noise", std::exp(best[2])}};
}

}  // namespace kadapt
