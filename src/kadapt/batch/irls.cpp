#include "kadapt/batch/irls.hpp"

#include <array>

#include "kadapt/core/errors.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/core/parallel.hpp"
#include "kadapt/linalg/cholesky.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/solvers.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {
namespace {

constexpr Index kIrlsRows = 96;
/// A column is redundant if the earlier ones leave less than this share of it.
constexpr double kRedundant = 1e-11;

/// The objective at some weights, with its slope and curvature. The weights are for centred
/// columns, whose Gram matrix is far better conditioned; the intercept comes first.
struct Linearisation {
  double deviance = 0;
  Vector<double> score;
  Matrix<double> information;
};

class Irls {
 public:
  Irls(const Training& data, const IrlsOptions& options)
      : data_(data), options_(options), dim_(data.x.dim), centre_(dim_), w_(dim_ + 1) {
    double total = 0;
    double target = 0;
    double offset = 0;
    for (Index i = 0; i < data.size(); ++i) {
      total += data.weight(i);
      target += data.weight(i) * data.y[i][0];
      offset += data.offset.empty() ? 0 : data.weight(i) * data.offset[i];
      base_ += data.weight(i) * options.likelihood.deviance_base(data.y[i][0]);
    }
    mean_weight_ = total / double(data.size());
    if (!options.intercept) return;
    const Index step = data.size() / 1000 + 1;  // any point among the rows will do
    const Index count = (data.size() + step - 1) / step;
    simd::add_rows<double>(centre_, Vector<double>(count, 1 / double(count)),
                           {data.x.data, count, dim_, data.x.stride * step});
    w_[0] = options.likelihood.predictor(target / total) - offset / total;
  }

  IrlsFit solve() {
    // On many rows, the first steps are as well taken on a sample of them.
    constexpr Index kThinning = 16;
    if (data_.size() > 50 * kThinning * (dim_ + 1) && !options_.likelihood.is_normal() &&
        options_.likelihood.link == Likelihood::Link::standard) {
      const Vector<double> start = w_;
      if (descend(kThinning, 1e-2, 8) != IrlsFit::Status::converged) w_ = start;
      active_.clear();
      iterations_ = 0;
    }
    IrlsFit fit;
    fit.status = descend(1, 1e-11, options_.most_iterations);
    fit.iterations = iterations_;
    fit.deviance = std::max(at_.deviance + base_, 0.0);
    fit.rank = std::ssize(active_);
    fit.weights.assign(w_.begin() + 1, w_.end());
    fit.weights.push_back(w_[0] - simd::dot<double>(centre_, fit.weights));
    fit.covariance = covariance();
    return fit;
  }

 private:
  double penalty(Input<double> w) const {
    return options_.ridge * simd::energy<double>(w.subspan(1));
  }

  IrlsFit::Status descend(Index thinning, double tolerance, Index most) {
    at_ = linearise(w_, thinning);
    if (!std::isfinite(at_.deviance))
      throw DataError("the inverse link needs an intercept, and offsets that leave η positive");
    for (;; ++iterations_) {
      Vector<double> step = newton_step();
      const double objective = at_.deviance + penalty(w_);
      // With a dispersion, the deviance has the target's units.
      const double unit =
          options_.likelihood.has_dispersion()
              ? std::abs(at_.deviance + base_ / double(thinning)) / double(data_.size()) +
                    rounding_floor()
              : mean_weight_;
      if (decrement_ <= tolerance * unit)
        return runs_away(step) ? IrlsFit::Status::separation : IrlsFit::Status::converged;
      if (iterations_ >= most) return IrlsFit::Status::iteration_limit;

      const double slack = 1e-13 * (std::abs(objective) + std::abs(base_));
      for (int halvings = 0;; ++halvings) {
        Vector<double> next = w_;
        simd::add_scaled<double>(next, std::ldexp(1, -halvings), step);
        Linearisation there = linearise(next, thinning);
        if (there.deviance + penalty(next) <= objective + slack) {
          w_ = std::move(next);
          at_ = std::move(there);
          break;
        }
        // No step helps any more: the fit is as good as rounding allows.
        if (halvings == 30)
          return runs_away(step) ? IrlsFit::Status::separation : IrlsFit::Status::converged;
      }
    }
  }

  /// A perfect fit leaves only rounding errors to step on.
  double rounding_floor() {
    if (floor_ == 0)
      floor_ = 1e-13 * (std::abs(at_.deviance) + 1e-3 * squared(w_[0]) * at_.information[0][0]);
    return floor_;
  }

  /// Where classes are separable the objective settles, but each step still moves some η by
  /// about 1.
  bool runs_away(Input<double> step) const {
    if (options_.likelihood.has_dispersion() || iterations_ < 8) return false;
    const double shift = step[0] - simd::dot<double>(centre_, step.subspan(1));
    for (Index i = 0; i < data_.size(); ++i) {
      if (data_.weight(i) > 0 &&
          std::abs(shift + simd::dot<double>(data_.x[i], step.subspan(1))) > 0.2)
        return true;
    }
    return false;
  }

  Vector<double> newton_step() {
    const bool first = active_.empty();
    std::vector<Index> candidates = active_;
    for (Index j = options_.intercept ? 0 : 1; first && j <= dim_; ++j) candidates.push_back(j);
    active_.clear();
    factor_ = {};
    Vector<double> z;
    for (const Index j : candidates) {
      z.clear();
      for (const Index i : active_) z.push_back(at_.information[i][j]);
      factor_.solve_lower(z);
      const double diagonal = at_.information[j][j] + (j > 0 ? options_.ridge : 0);
      const double pivot = diagonal - simd::energy<double>(z);
      if (first && !(pivot > kRedundant * diagonal)) continue;
      factor_.append(z, std::sqrt(std::max({pivot, 1e-15 * diagonal, 1e-300})));
      active_.push_back(j);
    }

    z.clear();
    for (const Index j : active_) z.push_back(at_.score[j] - (j > 0 ? options_.ridge * w_[j] : 0));
    factor_.solve_lower(z);
    decrement_ = simd::energy<double>(z);
    factor_.solve_upper(z);
    Vector<double> step(dim_ + 1);
    for (std::size_t k = 0; k < active_.size(); ++k) step[active_[k]] = z[k];
    return step;
  }

  /// One pass over every `thinning`-th row, in pieces that do not depend on the thread count.
  Linearisation linearise(const Vector<double>& w, Index thinning) const {
    const Index count = (data_.size() + thinning - 1) / thinning;
    const Index pieces = std::clamp<Index>(count / 8192, 1, dim_ > 1000 ? 2 : 8);
    std::vector<Linearisation> parts(pieces);
    parallel_for(pieces, [&](Index piece) {
      parts[piece] = accumulate(w, piece * count / pieces, (piece + 1) * count / pieces, thinning);
    });
    stop_if_interrupted();
    Linearisation sum = std::move(parts[0]);
    for (Index piece = 1; piece < pieces; ++piece) {
      sum.deviance += parts[piece].deviance;
      simd::add_scaled<double>(sum.score, 1, parts[piece].score);
      for (Index j = 0; j <= dim_; ++j)
        simd::add_scaled<double>(sum.information[j], 1, parts[piece].information[j]);
    }
    return sum;
  }

  Linearisation accumulate(const Vector<double>& w, Index first, Index end, Index thinning) const {
    Linearisation sum{0, Vector<double>(dim_ + 1), Matrix<double>(dim_ + 1, dim_ + 1)};
    Matrix<double> rows(kIrlsRows, dim_ + 1);
    Matrix<double> columns(5, kIrlsRows);
    for (; first < end; first += kIrlsRows) {
      const Index n = std::min(kIrlsRows, end - first);
      const Grid<double> block = rows.grid().rows(0, n);
      const auto column = [&](Index k) { return columns[k].first(n); };
      const auto [y, weights, eta, score, information] =
          std::array{column(0), column(1), column(2), column(3), column(4)};
      for (Index i = 0; i < n; ++i) {
        block[i][0] = 1;
        simd::scaled_difference<double>(block[i].subspan(1), data_.x[(first + i) * thinning],
                                        centre_, 1);
      }
      simd::dots<double>(block, w, eta);
      for (Index i = 0, row = first * thinning; i < n; ++i, row += thinning) {
        y[i] = data_.y[row][0];
        weights[i] = data_.weight(row);
        if (!data_.offset.empty()) eta[i] += data_.offset[row];
      }
      sum.deviance += options_.likelihood.terms(y, eta, weights, score, information);
      simd::add_rows<double>(sum.score, score, block);
      for (Index i = 0; i < n; ++i)
        simd::scale<double>({block[i].data(), std::size_t(padded<double>(dim_ + 1))},
                            std::sqrt(information[i]));
      simd::add_gram<double>(sum.information.grid(), block);
    }
    return sum;
  }

  /// For the columns as they were given, the intercept last.
  Matrix<double> covariance() const {
    Matrix<double> whitened(std::ssize(active_), dim_ + 1);
    for (Index k = 0; k < whitened.count(); ++k) {
      if (active_[k] > 0) whitened[k][active_[k] - 1] = 1;
      whitened[k][dim_] = active_[k] > 0 ? -centre_[active_[k] - 1] : 1;
    }
    factor_.solve_columns(whitened.grid());
    Matrix<double> product(dim_ + 1, dim_ + 1);
    simd::add_transposed_product<double>(product.grid(), whitened.grid(), whitened.grid());
    return product;
  }

  const Training& data_;
  IrlsOptions options_;
  Index dim_;
  Vector<double> centre_;
  double base_ = 0;
  double mean_weight_ = 1;
  double floor_ = 0;
  Vector<double> w_;
  Linearisation at_;
  std::vector<Index> active_;
  Cholesky<double> factor_;
  double decrement_ = 0;
  Index iterations_ = 0;
};

}  // namespace

IrlsFit solve_irls(const Training& training, const IrlsOptions& options) {
  return Irls(training, options).solve();
}

}  // namespace kadapt
