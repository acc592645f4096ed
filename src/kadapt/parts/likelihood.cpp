#include "kadapt/parts/likelihood.hpp"

#include <fmt/core.h>

#include <array>

#include "kadapt/core/errors.hpp"
#include "kadapt/simd/solvers.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

void Likelihood::describe(Fields& field, std::string_view name) {
  field(
      name, family, {"normal|gaussian|squared", "bernoulli|binomial|logistic", "poisson", "gamma"},
      "Distribution of the target: any number, a label from 0 to 1, a count, or a positive amount");
}

void Likelihood::check(double y, Index row) const {
  const char* wanted = family == Family::bernoulli && (y < 0 || y > 1) ? "from 0 to 1"
                       : family == Family::poisson && y < 0            ? "at least 0"
                       : family == Family::gamma && y <= 0             ? "above 0"
                                                                       : nullptr;
  if (wanted == nullptr) return;
  throw RowError(RowError::Kind::bad_sample, row,
                 fmt::format("the target must be {} for this family, not {}", wanted, y));
}

double Likelihood::mean(double eta) const {
  if (is_normal()) return eta;
  if (link == Link::inverse) return 1 / eta;
  return family == Family::bernoulli ? 1 / (1 + std::exp(-eta)) : std::exp(std::min(eta, 700.0));
}

double Likelihood::slope(double mean) const {
  return link == Link::inverse ? -squared(mean) : family == Family::gamma ? mean : variance(mean);
}

double Likelihood::variance(double mean) const {
  return std::array{1.0, mean * (1 - mean), mean, mean * mean}[int(family)];
}

double Likelihood::predictor(double mean) const {
  constexpr double kEdge = 1e-6;
  if (is_normal()) return mean;
  if (link == Link::inverse) return 1 / mean;
  if (family != Family::bernoulli) return std::log(mean > 0 ? mean : kEdge);
  return -std::log(1 / std::clamp(mean, kEdge, 1 - kEdge) - 1);
}

double Likelihood::deviance_base(double y) const {
  const auto entropy = [](double p) { return p > 0 && p != 1 ? p * std::log(p) : 0; };
  switch (family) {
    case Family::bernoulli:
      return 2 * (entropy(y) + entropy(1 - y));
    case Family::poisson:
      return 2 * (entropy(y) - y);
    case Family::gamma:
      return -2 * (std::log(y) + 1);
    default:
      return 0;
  }
}

double Likelihood::deviance_given(double y, double eta) const {
  const double weight = 1;
  double score = 0;
  double information = 0;
  return terms({&y, 1}, {&eta, 1}, {&weight, 1}, {&score, 1}, {&information, 1});
}

double Likelihood::terms(Input<double> y, Input<double> eta, Input<double> weights,
                         Output<double> score, Output<double> information) const {
  const std::size_t n = y.size();
  // Both outputs first serve as scratch for the exponentials and logarithms.
  const auto fill = [&](Output<double> to, const auto& value) {
    for (std::size_t i = 0; i < n; ++i) to[i] = value(i);
  };
  const auto finish = [&](const auto& deviance, const auto& gradient, const auto& curvature) {
    double total = 0;
#pragma omp simd reduction(+ : total)
    for (std::size_t i = 0; i < n; ++i) {
      total += weights[i] * deviance(i);
      const double own_score = weights[i] * gradient(i);
      information[i] = weights[i] * curvature(i);
      score[i] = own_score;
    }
    return total;
  };
  using I = std::size_t;
  if (is_normal()) {
    return finish([&](I i) { return squared(y[i] - eta[i]); }, [&](I i) { return y[i] - eta[i]; },
                  [](I) { return 1.0; });
  }
  if (link == Link::inverse) {
    if (eta[simd::argmin<double>(eta)] <= 0) return kInfinity;
    fill(score, [&](I i) { return eta[i]; });
    simd::logarithms<double>(score);
    return finish([&](I i) { return 2 * (y[i] * eta[i] - score[i]); },
                  [&](I i) { return 1 / eta[i] - y[i]; }, [&](I i) { return 1 / squared(eta[i]); });
  }
  const Output<double> power = information;
  fill(power, [&](I i) {
    return family == Family::poisson ? eta[i]
           : family == Family::gamma ? -eta[i]
                                     : -std::abs(eta[i]);
  });
  simd::exponentials<double>(power);
  if (family == Family::poisson) {
    return finish([&](I i) { return 2 * (power[i] - y[i] * eta[i]); },
                  [&](I i) { return y[i] - power[i]; }, [&](I i) { return power[i]; });
  }
  if (family == Family::gamma) {
    return finish([&](I i) { return 2 * (eta[i] + y[i] * power[i]); },
                  [&](I i) { return y[i] * power[i] - 1; }, [](I) { return 1.0; });
  }
  fill(score, [&](I i) { return 1 + power[i]; });
  simd::logarithms<double>(score);
  // In terms of the less likely label, whose probability loses no digits.
  const auto rarer = [&](I i) { return power[i] / (1 + power[i]); };
  return finish([&](I i) { return 2 * (score[i] + (eta[i] > 0 ? 1 - y[i] : -y[i]) * eta[i]); },
                [&](I i) { return eta[i] > 0 ? y[i] - 1 + rarer(i) : y[i] - rarer(i); },
                [&](I i) { return rarer(i) * (1 - rarer(i)); });
}

}  // namespace kadapt
