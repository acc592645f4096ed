#include "kadapt/batch/svm/gram.hpp"

#include "kadapt/core/interrupt.hpp"
#include "kadapt/core/parallel.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::svm {

void KernelOptions::describe(Fields& field) {
  field("kernel", kind, {"linear", "poly", "rbf|gaussian", "sigmoid", "precomputed"},
        "Similarity of two rows");
  field("gamma", gamma, "A number; or scale, 1/(inputs·variance); or auto, 1/inputs");
  field("degree", degree, between(0, 32), "Power of the poly kernel");
  field("coef0", coef0, {}, "Constant inside the poly and sigmoid kernels");
  Fields::require(
      gamma == "scale" || gamma == "auto" || at_least(0).contains(parse_number(gamma).value_or(-1)),
      "gamma must be scale, auto or a number of at least 0");
}

double KernelOptions::gamma_for(Rows<double> x) const {
  if (const auto number = parse_number(gamma)) return *number;
  if (gamma == "auto") return 1 / double(x.dim);
  double sum = 0;
  double squares = 0;
  for (Index i = 0; i < x.count; ++i) {
    for (const double value : x[i]) {
      sum += value - x[0][0];
      squares += squared(value - x[0][0]);
    }
  }
  const auto count = double(x.count * x.dim);
  const double variance = squares / count - squared(sum / count);
  return variance > 0 ? 1 / (double(x.dim) * variance) : 1;
}

Kernel KernelOptions::with_gamma(double value) const {
  if (kind == Kind::rbf) return {Profile::gaussian, 1 / std::sqrt(2 * value)};
  if (kind == Kind::poly || kind == Kind::sigmoid) {
    return {kind == Kind::poly ? Profile::poly : Profile::sigmoid, 1 / std::sqrt(value), degree,
            coef0};
  }
  return {Profile::linear};
}

Gram::Gram(Rows<double> x, std::vector<Index> members, const Kernel& kernel, bool precomputed)
    : x_(x), members_(std::move(members)), kernel_(kernel), precomputed_(precomputed) {
  if (precomputed) return;
  rows_.resize(size(), x.dim);
  for (Index i = 0; i < size(); ++i) std::ranges::copy(x[members_[i]], rows_[i].begin());
  columns_.resize(x.dim, size());
  simd::transpose<double>(columns_.grid(), rows_.grid());
}

Gram Gram::subset(Input<Index> positions) const {
  std::vector<Index> members;
  for (const Index i : positions) members.push_back(members_[i]);
  return {x_, members, kernel_, precomputed_};
}

double Gram::diagonal(Index i) const {
  return precomputed_ ? x_[members_[i]][members_[i]] : kernel_.self(rows_[i]);
}

void Gram::tabulate(Index first, Grid<double> out) const {
  if (!precomputed_)
    return kernel_.tabulate<double>(out, rows_.grid().rows(first, out.count), columns_.grid());
  for (Index i = 0; i < out.count; ++i) {
    for (Index j = 0; j < size(); ++j) out[i][j] = x_[members_[first + i]][members_[j]];
  }
}

void Gram::add_rows(Input<Index> positions, Input<double> weights, Output<double> sums) const {
  if (precomputed_) {
    for (std::size_t k = 0; k < positions.size(); ++k) {
      for (Index j = 0; j < size(); ++j)
        sums[j] += weights[k] * x_[members_[positions[k]]][members_[j]];
    }
    return;
  }
  Matrix<double> centres(0, rows_.dim());
  for (const Index i : positions) centres.append(rows_[i]);
  constexpr Index kColumnsPerTask = 960;
  parallel_for((size() + kColumnsPerTask - 1) / kColumnsPerTask, [&](Index task) {
    const Index first = task * kColumnsPerTask;
    Matrix<double> part(1, std::min(kColumnsPerTask, size() - first));
    sum_kernels(kernel_, centres.grid(), as_column(weights),
                columns_.grid().columns(first, part.dim()), part.grid());
    simd::add_scaled<double>(sums.subspan(first), 1, part[0]);
  });
}

void sum_kernels(const Kernel& kernel, Rows<double> centres, Rows<double> weights,
                 Rows<double> columns, Grid<double> sums) {
  stop_if_interrupted();
  if (kernel.profile == Profile::linear) {  // the centres add up to one vector
    Matrix<double> collapsed(weights.dim, centres.dim);
    simd::add_transposed_product<double>(collapsed.grid(), weights, centres);
    return simd::multiply<double>(sums, collapsed.grid(), columns);
  }
  for (Index k = 0; k < sums.count; ++k) std::ranges::fill(sums[k], 0);
  for (Index at = 0; at < columns.dim; at += Kernel::kTableColumns) {
    const Index width = std::min(Kernel::kTableColumns, columns.dim - at);
    kernel.add_sums<double>(sums.columns(at, width), centres, weights, columns.columns(at, width));
  }
}

}  // namespace kadapt::svm
