#include "kadapt/batch/glm.hpp"

#include <array>

#include "kadapt/core/errors.hpp"
#include "kadapt/core/limits.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

void Glm::Options::describe(Fields& field) {
  likelihood.describe(field, "family");
  field("link", likelihood.link, {"standard", "inverse"},
        "For gamma: the logarithm, or the reciprocal");
  field("alpha", ridge, at_least(0), "Ridge: the prior precision of each weight but the intercept");
  field("fit-intercept", intercept, "Whether there is an intercept");
  field("max-iter", most_iterations, between(1, 1e6), "Most Newton steps");
  Fields::require(likelihood.link == Likelihood::Link::standard ||
                      likelihood.family == Likelihood::Family::gamma,
                  "the inverse link is for the gamma family");
}

void Glm::fit(const Training& training) {
  require_within_limit("inputs to a GLM", training.x.dim, limits::kMatrixSide);
  const Likelihood& likelihood = options_.likelihood;
  for (Index i = 0; i < training.size(); ++i) likelihood.check(training.y[i][0], i);
  fit_ = solve_irls(training, options_);
  if (!likelihood.has_dispersion()) return;
  double pearson = 0;
  Index rows = 0;
  for (Index i = 0; i < training.size(); ++i) {
    const double mean = likelihood.mean(predictor(training.x[i]) +
                                        (training.offset.empty() ? 0 : training.offset[i]));
    pearson += training.weight(i) * squared(training.y[i][0] - mean) / likelihood.variance(mean);
    rows += Index(training.weight(i) > 0);
  }
  dispersion_ = rows > fit_.rank ? pearson / double(rows - fit_.rank) : kNaN;
}

void Glm::fit(const Moments& moments) {
  const Matrix<double> rows = moments.equivalent_rows();
  const Vector<double> weights(rows.count(), double(moments.count()) / double(rows.count()));
  const Index dim = moments.inputs();
  fit_ = solve_irls({rows.grid().columns(0, dim), rows.grid().columns(dim, 1), weights}, options_);
  dispersion_ =
      moments.count() > fit_.rank ? fit_.deviance / double(moments.count() - fit_.rank) : kNaN;
}

double Glm::predictor(Input<double> x) const {
  return simd::dot<double>(x, fit_.weights) + fit_.weights.back();
}

Matrix<double> Glm::predict(Rows<double> x, const Query& query) const {
  if (query.kind == Query::Kind::derivative) throw UsageError("a GLM gives no derivatives");
  Matrix<double> answers(x.count, 1);
  Vector<double> row(x.dim + 1, 1);
  Vector<double> product(x.dim + 1);
  for (Index i = 0; i < x.count; ++i) {
    const double eta = predictor(x[i]) + (query.offset.empty() ? 0 : query.offset[i]);
    answers[i][0] = query.kind == Query::Kind::decision ? eta : options_.likelihood.mean(eta);
    if (query.kind != Query::Kind::standard_error) continue;
    std::ranges::copy(x[i], row.begin());
    simd::dots<double>(fit_.covariance.grid(), row, product);
    answers[i][0] = std::abs(options_.likelihood.slope(answers[i][0])) *
                    std::sqrt(dispersion_ * std::max(simd::dot<double>(row, product), 0.0));
  }
  return answers;
}

Findings Glm::findings() const {
  std::vector<double> errors;
  for (Index j = 0; j < fit_.covariance.count(); ++j) {
    errors.push_back(fit_.covariance[j][j] > 0 ? std::sqrt(dispersion_ * fit_.covariance[j][j])
                                               : kNaN);
  }
  return {{"coef", finding(Input<double>(fit_.weights).first(errors.size() - 1))},
          {"intercept", finding(fit_.weights.back())},
          {"standard_errors", finding(Input<double>(errors).first(errors.size() - 1))},
          {"intercept_standard_error", finding(errors.back())},
          {"deviance", finding(fit_.deviance)},
          {"dispersion", finding(dispersion_)},
          {"rank", finding(double(fit_.rank))},
          {"n_iter", finding(double(fit_.iterations))}};
}

std::string Glm::status() const {
  return std::array{"converged", "iteration limit", "separation"}[int(fit_.status)];
}

void Glm::state(Archive& archive, Index dim) {
  fit_.weights.resize(dim + 1);
  archive("weights", Output<double>(fit_.weights));
  fit_.covariance.resize(fit_.covariance.count(), dim + 1);
  archive.growing("covariance", fit_.covariance, dim + 1);
  Archive::require(fit_.covariance.count() == dim + 1, "covariance");
  archive("deviance", fit_.deviance);
  archive("dispersion", dispersion_);
  archive("rank", fit_.rank);
  archive("iterations", fit_.iterations);
  auto status = Index(fit_.status);
  archive("status", status, 2);
  fit_.status = IrlsFit::Status(status);
}

}  // namespace kadapt
