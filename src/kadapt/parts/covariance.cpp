#include "kadapt/parts/covariance.hpp"

#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {
namespace {

/// Blocks end, and variances are checked, at multiples of this many rows of the stream.
constexpr Index kRowsPerCheck = 24;
/// A block ends at a row that those before it explain all but this share of: its gain would be a
/// small difference of large numbers.
constexpr double kLeastPivotShare = 1e-4;
constexpr double kRounding = std::numeric_limits<double>::epsilon();

Index rows_per_check(double decay, Index group) {
  constexpr double kLargestChange = 100;  // of P, by decay alone, between two checks
  const double samples = std::log(kLargestChange) / std::abs(std::log(decay));
  return group * Index(std::clamp(samples, 1.0, double(kRowsPerCheck) / double(group)));
}

}  // namespace

Covariance::Covariance(Index dim, double prior, const Dynamics& dynamics, Index group)
    : dynamics_(dynamics),
      prior_(prior),
      group_(group),
      rows_per_check_(rows_per_check(dynamics.decay, group)),
      floors_(kRowsPerCheck),
      growth_(kRowsPerCheck),
      inflow_(kRowsPerCheck) {
  require_within_limit("inputs to a least-squares filter", dim / group, limits::kMatrixSide);
  p_.resize(dim, dim);
  restart();
}

Index Covariance::observe(Rows<double> x) {
  // A longer block passes over P less often, but costs more within itself.
  const Index most = dim() > 128 ? kRowsPerCheck : simd::strip_width<double>();
  const Index since_check = dynamics_.decay > 1 ? rows_ % rows_per_check_ : 0;
  x.count = std::min({x.count, most, rows_per_check_ - since_check});
  Index count = observe_block(x);
  if (count == 0) {  // only an overflow gets here
    restart();
    count = observe_block(x.rows(0, group_));
    if (count == 0) throw DataError("the inputs are too large for this regularisation");
  }
  rows_ += count;
  if (dynamics_.decay > 1) {
    const double memory = 1 / dynamics_.decay;
    const double share = 1 / double(dim());
    for (Index t = 0; t < count; t += group_) {
      level_ = level_ * memory + simd::energy<double>(x[t]) * share;
      peak_level_ = std::max(peak_level_, level_);
    }
  }
  return count;
}

// With P at row t written as growthₜ·(P + inflowₜ·I − Σ hᵢ·hᵢᵀ), the recursion is a Cholesky
// factorisation. Row i of `h_` starts as (P + inflowᵢ·I)·xᵢ.
Index Covariance::observe_block(Rows<double> x) {
  if (dynamics_.decay > 1 && rows_ % rows_per_check_ == 0) cap_variances();
  double growth = 1;
  double inflow = 0;
  for (Index t = 0; t < x.count; ++t) {
    // Forgetting through silence would only inflate P.
    const bool silent = dynamics_.decay > 1 && x[t][0] == 0 && simd::peak<double>(x[t]) == 0;
    if (t % group_ == 0 && !silent) {
      growth *= dynamics_.decay;
      inflow += dynamics_.inflow / growth;
    }
    growth_[t] = growth;
    inflow_[t] = inflow;
  }
  multiply_block(x);
  for (Index t = 0; t < x.count; ++t) {
    floors_[t] = kLeastPivotShare * (s_[t][t] += dynamics_.noise / growth_[t]);
  }

  const Index count = simd::factor_corner<double>(s_.grid(), floors_.data()) / group_ * group_;
  if (count == 0) return 0;
  const Grid<double> h = h_.grid().rows(0, count);
  simd::solve_corner_columns<double>(s_.grid(), h);
  downdate(h, growth_[count - 1], growth_[count - 1] * inflow_[count - 1]);
  return count;
}

// Fills h_, and the upper triangle of s_ with h_·xᵀ.
void Covariance::multiply_block(Rows<double> x) {
  const Index n = dim();
  h_.resize(x.count, n);
  tallest_block_ = std::max(tallest_block_, x.count);
  s_.resize(x.count, x.count);
  const auto add_inflow = [&](Index first, Index end) {
    for (Index t = first; t < end && dynamics_.inflow > 0; ++t) {
      simd::add_scaled<double>(h_[t], inflow_[t], x[t]);
    }
  };
  if (x.count <= 2) {
    for (Index t = 0; t < x.count; ++t) {
      multiply(x[t], products_);
      std::ranges::copy(products_, h_[t].begin());
    }
    add_inflow(0, x.count);
    for (Index t = 0; t < x.count; ++t) simd::dots<double>(x, h_[t], s_[t]);
    return;
  }
  // Each strip of rows lies across the vector lanes, in a piece of memory of its own.
  const Index strip = simd::strip_width<double>();
  columns_.resize(n * strip);
  products_.resize(n * strip);
  for (Index first = 0; first < x.count; first += strip) {
    const Index count = std::min(strip, x.count - first);
    const Grid<double> columns{columns_.data(), n, count, strip};
    const Grid<double> products{products_.data(), n, count, strip};
    simd::transpose<double>(columns, x.rows(first, count));
    simd::multiply_symmetric<double>(products, p_.grid(), columns);
    simd::transpose<double>(h_.grid().rows(first, count), products);
    add_inflow(first, first + count);
    simd::multiply<double>(s_.grid().columns(first, count), h_.grid().rows(0, first + count),
                           columns);
  }
}

void Covariance::downdate(Rows<double> h, double growth, double inflow) {
  const double margin = 1 + 2 * kRounding * std::ceil(std::sqrt(double(dim())));
  const double added = inflow / growth;
  for (Index i = 0; i < dim(); ++i) p_[i][i] = (p_[i][i] + added) * margin;
  simd::downdate_symmetric<double>(p_.grid(), h, growth);
}

// In a direction that the input does not excite, forgetting lets P grow without bound. A variance
// past the cap is brought to a quarter of it by observing that weight at its present value.
void Covariance::cap_variances() {
  const double cap =
      held_ ? prior_ : std::max(10 * prior_, peak_level_ > 0 ? 1e6 / peak_level_ : 0);
  h_.resize(1, dim());
  for (Index i = 0; i < dim(); ++i) {
    const double variance = p_[i][i];
    if (variance <= cap) continue;
    const double scale = std::sqrt(variance - cap / 4) / variance;
    for (Index j = 0; j < dim(); ++j) h_[0][j] = scale * p_[std::min(i, j)][std::max(i, j)];
    downdate(h_.grid(), 1, 0);
  }
}

double Covariance::next_variance(Input<double> x) const {
  thread_local Vector<double> product;
  multiply(x, product);
  return dynamics_.decay * std::max(simd::dot<double>(x, product), 0.0) +
         dynamics_.inflow * simd::energy<double>(x) + dynamics_.noise;
}

void Covariance::multiply(Input<double> x, Vector<double>& y) const {
  thread_local Vector<double> whole;
  whole.assign(x.begin(), x.end());
  whole.resize(padded<double>(dim()));
  y.resize(whole.size());
  simd::apply_symmetric<double>(y.data(), p_.grid(), whole.data());
  y.resize(dim());
}

void Covariance::grow() { grow({}, prior_); }

void Covariance::grow(Input<double> covariances, double variance) {
  const Index last = dim();
  p_.resize(last + 1, last + 1);
  for (Index i = 0; i < last; ++i) {
    p_[i][last] = p_[last][i] = covariances.empty() ? 0 : covariances[i];
  }
  p_[last][last] = variance;
}

// P ← G·P·Gᵀ, as two passes over rows with a transposition between them.
void Covariance::follow(const Exchange& exchange) {
  const Index n = dim();
  if (!exchange.rotations.empty()) {
    const auto rotate_rows = [&](Matrix<double>& matrix) {
      for (Index j = exchange.first * group_; const auto [c, s] : exchange.rotations) {
        for (Index part = 0; part < group_; ++part, ++j)
          simd::rotate<double>(matrix[j], matrix[j + group_], c, s);
      }
    };
    transposed_.resize(n, n);
    simd::transpose<double>(transposed_.grid(), p_.grid());
    for (Index i = 0; i < n; ++i) std::ranges::copy(p_[i].subspan(i), &transposed_[i][i]);
    rotate_rows(transposed_);
    simd::transpose<double>(p_.grid(), transposed_.grid());
    rotate_rows(p_);
    for (Index i = 0; i < n; ++i) {
      for (Index j = simd::first_kept<double>(i); j < i; ++j) p_[i][j] = p_[j][i];
    }
  }
  for (Index fresh = exchange.fresh() * group_, end = fresh + group_; fresh < end; ++fresh) {
    for (Index i = 0; i < n; ++i) p_[i][fresh] = p_[fresh][i] = 0;
    p_[fresh][fresh] = prior_;
  }
}

// The primitives read whole vectors, so the padding must go back to 0.
void Covariance::drop_last() {
  const Index last = dim() - 1;
  for (Index i = 0; i <= last; ++i) p_[i][last] = 0;
  p_.resize(last, last);
  for (Index t = 0; t < tallest_block_ && last < h_.dim(); ++t) h_.grid()[t][last] = 0;
}

void Covariance::restart() {
  p_.fill(0);
  for (Index i = 0; i < dim(); ++i) p_[i][i] = prior_;
}

void Covariance::state(Archive& archive) {
  Vector<double> upper;
  for (Index i = 0; i < dim(); ++i) upper.insert(upper.end(), p_[i].begin() + i, p_[i].end());
  archive("covariance", upper);
  for (Index i = 0, at = 0; i < dim(); ++i) {
    for (Index j = i; j < dim(); ++j) p_[i][j] = p_[j][i] = upper[at++];
  }
  archive("rows", rows_);
  Archive::require(rows_ % group_ == 0, "rows");
  archive("level", level_);
  archive("peak level", peak_level_);
}

}  // namespace kadapt
