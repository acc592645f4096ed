#include "kadapt/linear/theory.hpp"

#include <numeric>

#include "kadapt/core/errors.hpp"
#include "kadapt/core/limits.hpp"
#include "kadapt/linalg/eigen.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {
namespace {

void require_positive(double value, const std::string& name) {
  if (!(value > 0 && value < kInfinity)) throw UsageError(name + " must be positive");
}

}  // namespace

LmsTheory::LmsTheory(Rows<double> correlation) {
  require_within_limit("inputs", correlation.count, limits::kMatrixSide);
  bool symmetric = correlation.count == correlation.dim && correlation.count > 0;
  for (Index i = 0; symmetric && i < correlation.count; ++i) {
    for (Index j = 0; j <= i; ++j) {
      symmetric &=
          std::abs(correlation[i][j] - correlation[j][i]) <= 1e-8 * std::abs(correlation[i][i]);
    }
  }
  if (!symmetric) throw UsageError("the correlation matrix must be square, finite and symmetric");
  Spectrum<double> spectrum = eigen_decompose(correlation);
  if (spectrum.values[0] <= 0) throw UsageError("the correlation matrix must be positive definite");
  eigenvalues_ = std::move(spectrum.values);
  eigenvectors_ = std::move(spectrum.vectors);
}

std::vector<double> LmsTheory::wiener_solution(Input<double> cross_correlation) const {
  require_size(cross_correlation);
  std::vector<double> weights(eigenvalues_.size());
  for (Index i = 0; i < eigenvectors_.count(); ++i) {
    simd::add_scaled<double>(
        weights, simd::dot<double>(eigenvectors_[i], cross_correlation) / eigenvalues_[i],
        eigenvectors_[i]);
  }
  return weights;
}

double LmsTheory::stability_limit() const {
  double low = 0;
  double high = 1 / eigenvalues_.back();
  for (int i = 0; i < 60; ++i) (load((low + high) / 2) < 1 ? low : high) = (low + high) / 2;
  return low;
}

double LmsTheory::safe_step() const { return 1 / (4 * (2 * eigenvalues_.back() + trace())); }

double LmsTheory::misadjustment(double step) const {
  require_positive(step, "step");
  return load(step) < 1 ? load(step) / (1 - load(step)) : kInfinity;
}

std::vector<double> LmsTheory::learning_curve(double step, Input<double> wiener, double noise,
                                              Index count) const {
  require_positive(step, "step");
  require_size(wiener);
  if (count < 0 || !(noise >= 0)) throw UsageError("the count and the noise cannot be negative");
  std::vector<double> variances(
      eigenvalues_.size());  // of the weight error, along each eigenvector
  for (Index i = 0; i < eigenvectors_.count(); ++i)
    variances[i] = squared(simd::dot<double>(eigenvectors_[i], wiener));
  std::vector<double> curve(count);
  for (double& error : curve) {
    error = noise + simd::dot<double>(eigenvalues_, variances);
    for (std::size_t i = 0; i < variances.size(); ++i) {
      const double rate = step * eigenvalues_[i];
      variances[i] = (1 - 2 * rate + 2 * rate * rate) * variances[i] + step * rate * error;
    }
  }
  return curve;
}

double LmsTheory::tracking_error(double step, double noise, double drift) const {
  const double noise_part = misadjustment(step);
  if (std::isinf(noise_part)) return kInfinity;
  double lag = 0;
  for (const double eigenvalue : eigenvalues_) lag += drift / (2 * step * (1 - step * eigenvalue));
  return noise * noise_part + lag * (1 + noise_part);
}

double LmsTheory::best_tracking_step(double noise, double drift) const {
  require_positive(noise, "noise");
  require_positive(drift, "drift");
  return std::min(std::sqrt(double(eigenvalues_.size()) * drift / (noise * trace())),
                  stability_limit() / 2);
}

double LmsTheory::trace() const { return std::reduce(eigenvalues_.begin(), eigenvalues_.end()); }

double LmsTheory::load(double step) const {
  if (step * eigenvalues_.back() >= 1) return kInfinity;
  double sum = 0;
  for (const double eigenvalue : eigenvalues_)
    sum += step * eigenvalue / (2 * (1 - step * eigenvalue));
  return sum;
}

void LmsTheory::require_size(Input<double> vector) const {
  if (vector.size() != eigenvalues_.size())
    throw UsageError("the vector must be as long as the matrix is wide");
}

}  // namespace kadapt
