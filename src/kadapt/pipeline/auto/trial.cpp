#include "kadapt/pipeline/auto/trial.hpp"

#include <array>

#include "kadapt/pipeline/auto/climb.hpp"
#include "kadapt/pipeline/auto/features.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::search {
namespace {

using Pair = std::complex<double>;

constexpr double kLeastReg = 1e-12;
constexpr double kMostReg = 10;
/// Errors below this share of the target's power are all the same.
constexpr double kPerfect = 1e-13;
/// A smaller dictionary is preferred unless it costs this share of the error.
constexpr double kCostOfThrift = 0.01;

constexpr Index kRowsPerRound = 512;

/// The Gram matrices of stretches of rows, from which any ridge and any leading part
/// of the dictionary can be cross-validated without another look at the rows.
class Folds {
 public:
  Folds(const Features& features, Candidate candidate, Index count)
      : features_(features), candidate_(std::move(candidate)), total_(side(), side()) {
    // With many rows, each fold is spread over time: one passage unlike the rest must not be a
    // fold.
    const Index stretches = count * std::clamp<Index>(features.count() / kRowsPerRound, 1, 6);
    grams_.assign(count, total_);
    for (Index k = 0; k < stretches; ++k) {
      features.each_block(
          k * features.count() / stretches, (k + 1) * features.count() / stretches,
          [&](Rows<double> rows) { simd::add_gram<double>(grams_[k % count].grid(), rows); });
    }
    for (const Matrix<double>& gram : grams_) {
      for (Index i = 0; i < side(); ++i) simd::add_scaled<double>(total_[i], 1, gram[i]);
    }
  }

  /// The mean squared error for each of `budgets`, largest first.
  std::vector<double> errors(double reg, const std::vector<Index>& budgets) {
    double power = 0;
    for (Index j = features_.dim(); j < side(); ++j) power += total_[j][j];
    std::vector<double> sums(budgets.size(), kPerfect * power);
    for (const Matrix<double>& left_out : grams_) {
      factor(reg, &left_out, budgets[0]);
      for (std::size_t b = 0; b < budgets.size(); ++b) {
        const Index size = features_.linear() + budgets[b];
        if (factor_.size() < size) sums[b] = kInfinity;
        if (factor_.size() < size) continue;
        factor_.truncate(size);
        for (Index p = 0; p < features_.parts(); ++p) sums[b] += squared_error(left_out, p);
      }
    }
    for (double& sum : sums) sum /= double(features_.count());
    return sums;
  }

  /// The weights, for each part of the target, of a fit to every row.
  std::vector<Vector<double>> fit() {
    factor(candidate_.reg, nullptr, candidate_.budget);
    std::vector<Vector<double>> weights;
    for (Index p = 0; p < features_.parts(); ++p) weights.push_back(solve(p));
    return weights;
  }

 private:
  Index side() const { return features_.dim() + features_.parts(); }

  void factor(double reg, const Matrix<double>* left_out, Index budget) {
    // The taps' gain depends on the ridge, which the Gram matrices stand for by a ridge of their
    // own.
    candidate_.reg = reg;
    const double tap_reg =
        reg * squared(features_.balance() / candidate_.options(features_.parts()).layout.balance);
    const Index size = features_.linear() + budget;
    training_.resize(side(), side());
    for (Index i = 0; i < size; ++i) {
      const Output<double> row = training_[i].subspan(i);
      std::ranges::copy(total_[i].subspan(i), row.begin());
      if (left_out != nullptr) simd::add_scaled<double>(row, -1, (*left_out)[i].subspan(i));
      row[0] += i < features_.taps() ? tap_reg : reg;
    }
    factor_.factor(training_.grid().rows(0, size));
  }

  Vector<double> solve(Index part) const {
    Vector<double> weights(factor_.size());
    for (Index i = 0; i < factor_.size(); ++i) weights[i] = training_[i][features_.dim() + part];
    factor_.solve(weights);
    weights.resize(features_.dim());
    return weights;
  }

  double squared_error(const Matrix<double>& gram, Index part) const {
    Vector<double> weights = solve(part);
    weights.resize(padded<double>(side()));
    weights[features_.dim() + part] = -1;
    Vector<double> product(weights.size());
    simd::apply_symmetric<double>(product.data(), gram.grid(), weights.data());
    return std::abs(simd::dot<double>(weights, product));
  }

  const Features& features_;
  Candidate candidate_;
  std::vector<Matrix<double>> grams_;
  Matrix<double> total_;
  Matrix<double> training_;
  Cholesky<double> factor_;
};

Candidate cross_validate(const Features& features, Candidate candidate, Latitude latitude) {
  Folds folds(features, candidate, features.count() < 200 ? 8 : 4);
  const auto error_at = [&](double reg) { return folds.errors(reg, {candidate.budget})[0]; };
  candidate.error = error_at(candidate.reg);
  // The error is flat at small ridges, so a tie moves up.
  if (latitude.reg) {
    double reg = candidate.reg;
    double least = candidate.error;
    climb(reg, least, 10, reg, kMostReg, -1e-4, error_at);
    if (reg == candidate.reg) climb(reg, least, 0.1, kLeastReg, reg, 1e-4, error_at);
    candidate.reg = reg;
    candidate.error = least;
  }
  if (latitude.budget && candidate.budget > 8) {
    std::vector<Index> budgets{candidate.budget};
    for (const Index budget : {384, 256, 192, 128, 96, 64, 48, 32, 24, 16, 8}) {
      if (budget < candidate.budget) budgets.push_back(budget);
    }
    const std::vector<double> errors = folds.errors(candidate.reg, budgets);
    candidate.error = std::ranges::min(errors);
    // One size up from the least that will do, for the rows that are still to come.
    for (std::size_t b = 1; b < budgets.size(); ++b) {
      if (errors[b] <= candidate.error * (1 + kCostOfThrift)) candidate.budget = budgets[b - 1];
    }
  }
  return candidate;
}

Vector<Pair> targets_of(Rows<double> rows, Index parts) {
  Vector<Pair> y(rows.count);
  for (Index i = 0; i < rows.count; ++i)
    y[i] = {rows[i][rows.dim - parts], parts == 2 ? rows[i].back() : 0};
  return y;
}

/// The mean squared difference, after the first quarter.
double settled_error(Input<Pair> y, Input<Pair> prediction) {
  const std::size_t first = y.size() / 4;
  double total = 0;
  for (std::size_t i = first; i < y.size(); ++i)
    total += squared(y[i] - prediction[i]) + kPerfect * squared(y[i]);
  return std::isfinite(total) ? total / double(y.size() - first) : kInfinity;
}

Candidate track(const Features& features, Candidate candidate, Latitude latitude) {
  const Matrix<double> rows = features.all();
  const Vector<Pair> y = targets_of(rows.grid(), features.parts());
  Vector<Pair> prediction(y.size());
  const auto error_of = [&](const Candidate& c) {
    const Dynamics dynamics =
        c.fading > 0 ? Dynamics{1 / (1 - c.fading)} : c.options(features.parts()).dynamics();
    LeastSquares<Pair> solver(features.dim(), 1 / c.reg, dynamics);
    solver.learn(rows.grid().columns(0, features.dim()), y, prediction);
    return settled_error(y, prediction);
  };
  // Multiplies the drift, or fading, by a factor, and the ridge by a power of it.
  const auto vary = [&](double step, double drift_power, double reg_power) {
    const Candidate base = candidate;
    const auto scaled = [&](double factor) {
      Candidate next = base;
      next.drift =
          std::clamp(base.drift * std::pow(factor, drift_power), base.drift > 0 ? 1e-9 : 0, 1e4);
      next.fading = std::min(base.fading * factor, 0.25);
      next.reg = std::clamp(base.reg * std::pow(factor, reg_power), kLeastReg, kMostReg);
      return next;
    };
    double factor = 1;
    double least = base.error;
    climb(factor, least, step, 1e-3, 1e3, 1e-3,
          [&](double next) { return error_of(scaled(next)); });
    candidate = scaled(factor);
    candidate.error = least;
  };
  candidate.error = error_of(candidate);
  if (!latitude.drift) return candidate;
  vary(2, 1, 0);
  if (latitude.reg && candidate.drift > 0) {
    vary(2, -1, 1);  // the same forgetting, with another ridge
    vary(2, 0, 1);
  }
  return candidate;
}

}  // namespace

HybridOptions Candidate::options(Index parts) const {
  // The ridge that suits the kernel may be far too much for the taps, which need hardly any.
  constexpr double kMostTapReg = 0.01;
  const double share = 1 / double(std::max<Index>(std::ssize(linear), 1));
  const bool spare_taps = !kernel.empty() && !tracks();
  HybridOptions all{.nystrom = {shape, kernel.empty() ? 0 : budget, LandmarkRule::farthest},
                    .reg = reg};
  all.nystrom.jitter = HybridOptions::kJitter;
  all.forget = 1 - std::min(drift * reg, 0.25);
  all.layout.balance = std::sqrt(spare_taps ? std::max(share, reg / kMostTapReg) : share);
  all.layout.kernel_inputs = std::ssize(kernel);
  const auto turned = std::ranges::find(linear, phase);
  if (parts == 2 && turned != linear.end()) all.layout.phase = turned - linear.begin() + 1;
  return all;
}

Candidate try_out(const Excerpt& excerpt, Candidate candidate, const Times& times,
                  Latitude latitude) {
  const Features features(excerpt, candidate, times);
  return candidate.tracks() ? track(features, candidate, latitude)
                            : cross_validate(features, candidate, latitude);
}

Matrix<double> kernel_part(const Excerpt& excerpt, Candidate candidate, const Times& times) {
  candidate.budget = std::min({candidate.budget, Index(96), std::ssize(times) / 8});
  candidate.drift = 0;
  const Features features(excerpt, candidate, times);
  std::vector<Vector<double>> weights = Folds(features, candidate, 1).fit();
  // Turned taps are not linear in the inputs, so they count as part of it.
  for (auto& part : weights)
    std::fill_n(part.begin(), candidate.phase.signal < 0 ? features.linear() : 0, 0.0);
  Matrix<double> values(features.count(), features.parts());
  Index i = 0;
  features.each_block(0, features.count(), [&](Rows<double> rows) {
    for (Index r = 0; r < rows.count; ++r, ++i) {
      const Pair value = features.turned_back(
          i, {simd::dot<double>(weights[0], rows[r]),
              weights.size() == 2 ? simd::dot<double>(weights[1], rows[r]) : 0});
      values[i][0] = value.real();
      if (weights.size() == 2) values[i][1] = value.imag();
    }
  });
  return values;
}

double tracked_share(const Excerpt& excerpt, Candidate candidate, const Times& times) {
  constexpr Index kHeldRows = 12;
  const Features features(excerpt, candidate, times);
  const std::vector<Vector<double>> weights = Folds(features, candidate, 1).fit();
  Matrix<double> rows = features.all();
  Vector<Pair> residual = targets_of(rows.grid(), features.parts());
  // The tracker sees the linear features and the fit itself, whose gain may be what drifts.
  const Index dim = features.linear() + features.parts();
  for (Index i = 0; i < rows.count(); ++i) {
    std::array<double, 2> fitted{};
    for (Index p = 0; p < features.parts(); ++p) fitted[p] = simd::dot<double>(weights[p], rows[i]);
    residual[i] -= Pair(fitted[0], fitted[1]);
    std::copy_n(fitted.begin(), features.parts(), &rows[i][features.linear()]);
  }

  Vector<Pair> prediction(residual.size());
  const double fixed = settled_error(residual, prediction) + kPerfect;
  double least = fixed;
  for (const double drift : {3e-5, 3e-3}) {
    LeastSquares<Pair> tracker(dim, 1, {.inflow = drift});
    std::array<Pair, kHeldRows> unused;
    for (Index first = 0; first < rows.count(); first += kHeldRows) {
      const Rows<double> block =
          rows.grid().rows(first, std::min(kHeldRows, rows.count() - first)).columns(0, dim);
      for (Index i = 0; i < block.count; ++i) prediction[first + i] = tracker.predict(block[i]);
      tracker.learn(block, Input<Pair>(residual).subspan(first), unused);
    }
    least = std::min(least, settled_error(residual, prediction) + kPerfect);
  }
  return least / fixed;
}

}  // namespace kadapt::search
