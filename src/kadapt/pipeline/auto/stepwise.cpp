#include "kadapt/pipeline/auto/stepwise.hpp"

#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::search {
namespace {

/// Below this share of where it started, a sum of squares is rounding error.
constexpr double kNegligible = 1e-12;

}  // namespace

Stepwise::Stepwise(Rows<double> rows, Index forced, Index outputs, double penalty)
    : candidates_(rows.dim - outputs),
      means_(rows.dim),
      swept_(rows.dim, rows.dim),
      chosen_(candidates_),
      strength_(candidates_) {
  const auto count = double(rows.count);
  simd::add_rows<double>(means_, Vector<double>(rows.count, 1 / count), rows);
  simd::add_gram<double>(swept_.grid(), rows);
  for (Index i = 0; i < rows.dim; ++i) {
    spreads_.push_back(swept_[i][i]);
    for (Index j = i; j < rows.dim; ++j)
      swept_[j][i] = swept_[i][j] -= count * means_[i] * means_[j];
  }

  const double floor = kNegligible * squared_error();
  for (Index j = 0; j < forced; ++j) {
    strength_[j] = effect(j);
    if (strength_[j] > 0) toggle(j);
  }
  for (Index step = 0; step < 2 * candidates_; ++step) {
    const double freedom = count - 1 - double(std::ranges::count(chosen_, true));
    const double worth =
        std::max(squared_error(), floor) * std::expm1(penalty / std::max(freedom, 1.0));
    Index weakest = -1;
    Index strongest = -1;
    std::vector<double> effects(candidates_);
    for (Index j = forced; j < candidates_; ++j) {
      effects[j] = effect(j);
      if (chosen_[j] && (weakest < 0 || effects[j] < effects[weakest])) weakest = j;
      // Of equals, as in a periodic signal, the earliest wins.
      if (!chosen_[j] && (strongest < 0 || effects[j] > effects[strongest] * (1 + 1e-6)))
        strongest = j;
    }
    if (weakest >= 0 && effects[weakest] < 0.9 * worth) {
      toggle(weakest);
    } else if (strongest >= 0 && freedom > count / 2 &&
               effects[strongest] > std::max(squared_error() - effects[strongest], floor) *
                                        std::expm1(penalty / freedom)) {
      strength_[strongest] = effects[strongest];
      toggle(strongest);
    } else {
      break;
    }
  }
}

double Stepwise::effect(Index column) const {
  const double pivot = std::abs(swept_[column][column]);
  if (!chosen_[column] && !(swept_[column][column] > 100 * kNegligible * spreads_[column]))
    return 0;
  return simd::energy<double>(swept_[column].subspan(candidates_)) / pivot;
}

double Stepwise::squared_error() const {
  double total = 0;
  for (Index j = candidates_; j < swept_.count(); ++j) total += swept_[j][j];
  return total;
}

// The sweep operator, in its symmetric form: doing it again with the other sign undoes it.
void Stepwise::toggle(Index column) {
  const double pivot = swept_[column][column];
  const double direction = chosen_[column] ? -1 : 1;
  for (Index i = 0; i < swept_.count(); ++i) {
    if (i != column)
      simd::add_scaled<double>(swept_[i], -swept_[column][i] / pivot, swept_[column]);
  }
  for (Index i = 0; i < swept_.count(); ++i)
    swept_[i][column] = swept_[column][i] *= direction / pivot;
  swept_[column][column] = -1 / pivot;
  chosen_[column] = !chosen_[column];
}

Matrix<double> Stepwise::residuals(Rows<double> rows) const {
  Matrix<double> result(rows.dim - candidates_, rows.count);
  for (Index output = 0; output < result.count(); ++output) {
    Vector<double> weights(rows.dim);
    for (Index j = 0; j < candidates_; ++j)
      weights[j] = chosen_[j] ? -swept_[j][candidates_ + output] : 0;
    weights[candidates_ + output] = 1;
    simd::dots<double>(rows, weights, result[output]);
    const double mean = simd::dot<double>(weights, means_);
    for (double& value : result[output]) value -= mean;
  }
  return result;
}

}  // namespace kadapt::search
