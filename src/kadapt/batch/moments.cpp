#include "kadapt/batch/moments.hpp"

#include "kadapt/core/errors.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/core/limits.hpp"
#include "kadapt/linalg/eigen.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/solvers.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

Moments::Moments(Index inputs) {
  if (inputs < 1) throw UsageError("moments need at least one input");
  require_within_limit("inputs", inputs, limits::kMatrixSide);
  mean_.resize(inputs + 1);
  scatter_.resize(inputs + 1, inputs + 1);
}

void Moments::add(Rows<double> x, Input<double> y) {
  constexpr Index kBlock = 96;
  if (x.dim != inputs() || x.count != std::ssize(y)) {
    throw UsageError("each row must have the same inputs, and one target");
  }
  for (Index i = 0; i < x.count; ++i) {
    if (std::max(simd::peak<double>(x[i]), simd::peak<double>(y.subspan(i, 1))) <=
        limits::kMagnitude<double>)
      continue;
    throw RowError(RowError::Kind::bad_sample, i, "a value is NaN, infinite or too large");
  }
  Matrix<double> block;
  for (Index first = 0; first < x.count; first += kBlock) {
    stop_if_interrupted();
    block.resize(std::min(kBlock, x.count - first), inputs() + 1);
    for (Index i = 0; i < block.count(); ++i) {
      std::ranges::copy(x[first + i], block[i].begin());
      block[i].back() = y[first + i];
      simd::add_scaled<double>(block[i], -1, count_ > 0 ? Input<double>(mean_) : x[0]);
    }
    Vector<double> mean(inputs() + 1);
    simd::add_rows<double>(mean, Vector<double>(block.count(), 1 / double(block.count())),
                           block.grid());
    for (Index i = 0; i < block.count(); ++i) simd::add_scaled<double>(block[i], -1, mean);
    simd::add_gram<double>(scatter_.grid(), block.grid());
    simd::add_scaled<double>(mean, 1, count_ > 0 ? Input<double>(mean_) : x[0]);
    move_mean(block.count(), mean);
  }
}

void Moments::merge(const Moments& other) {
  if (other.inputs() != inputs()) throw UsageError("these moments are of different inputs");
  for (Index j = 0; j <= inputs(); ++j) simd::add_scaled<double>(scatter_[j], 1, other.scatter_[j]);
  if (other.count_ > 0) move_mean(other.count_, other.mean_);
}

void Moments::move_mean(Index count, Input<double> mean) {
  const double share = double(count) / double(count_ + count);
  Matrix<double> shift(1, inputs() + 1);
  simd::scaled_difference<double>(shift[0], mean, mean_, 1);
  simd::add_scaled<double>(mean_, share, shift[0]);
  simd::scale<double>(shift[0], std::sqrt(share * double(count_)));
  simd::add_gram<double>(scatter_.grid(), shift.grid());
  count_ += count;
}

// A pair of rows on either side of the mean, along each principal axis of the correlations.
Matrix<double> Moments::equivalent_rows() const {
  if (count_ == 0) throw UsageError("the moments are of no rows");
  const Index width = inputs() + 1;
  Vector<double> scales(width);
  for (Index j = 0; j < width; ++j) scales[j] = std::sqrt(scatter_[j][j]);
  Matrix<double> correlation(width, width);
  for (Index i = 0; i < width; ++i) {
    for (Index j = i; j < width; ++j) {
      correlation[i][j] = correlation[j][i] = ratio(scatter_[i][j], scales[i] * scales[j]);
    }
  }
  const Spectrum<double> spectrum = eigen_decompose<double>(correlation.grid());
  Matrix<double> rows(2 * width, width);
  for (Index k = 0; k < rows.count(); ++k) {
    const double reach =
        std::sqrt(std::max(spectrum.values[k / 2], 0.0) * double(width) / double(count_));
    for (Index j = 0; j < width; ++j) {
      rows[k][j] =
          mean_[j] + (k % 2 == 0 ? reach : -reach) * scales[j] * spectrum.vectors[k / 2][j];
    }
  }
  return rows;
}

Moments Moments::load(Archive& archive) {
  Moments moments(archive.size("inputs", 0, limits::kMatrixSide, sizeof(double)));
  moments.state(archive);
  return moments;
}

void Moments::save(Archive& archive) const {
  archive.size("inputs", inputs(), limits::kMatrixSide);
  const_cast<Moments&>(*this).state(archive);  // an archive that writes changes nothing
}

void Moments::state(Archive& archive) {
  archive("count", count_);
  archive("mean", mean_);
  archive("scatter", scatter_);
}

}  // namespace kadapt
