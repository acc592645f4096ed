#include "kadapt/parts/scaler.hpp"

#include "kadapt/parts/ceiling.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

template <Scalar T>
Level<T> measure_level(Rows<T> column, bool centre) {
  if (column.count == 0) return {};
  // Outliers are found from the median of a sample, and then left out.
  const Index step = column.count / 256 + 1;
  std::vector<Wide<T>> sample;
  for (Index i = 0; i < column.count; i += step) sample.emplace_back(column[i][0]);
  const auto middle = sample.begin() + std::ssize(sample) / 2;
  std::nth_element(sample.begin(), middle, sample.end(),
                   [](auto a, auto b) { return std::real(a) < std::real(b); });
  const Wide<T> origin = *middle;
  std::vector<double> squares(sample.size());
  std::ranges::transform(sample, squares.begin(),
                         [&](Wide<T> value) { return squared(value - origin); });
  const double ceiling = 100 * ceiling_of(squares);

  Wide<T> mean{};
  double variance = 0;
  double count = 0;
  for (Index i = 0; i < column.count; ++i) {
    const Wide<T> gap = Wide<T>(column[i][0]) - origin;
    if (squared(gap) > ceiling) continue;
    mean += gap;
    variance += squared(gap);
    ++count;
  }
  mean /= count;
  variance = std::max(variance / count - squared(mean), 0.0);
  mean += origin;
  // A complex signal is usually symmetric about 0, and moving it by a chance mean would hide that.
  if (!centre || (Complex<T> && squared(mean) < variance / 4)) {
    variance += squared(mean);
    mean = {};
  }
  if (variance == 0) variance = squared(mean);
  return {mean, variance > 0 ? std::sqrt(variance) : 1};
}

template <Scalar T>
Scaler<T>::Scaler(Index dim, Scaling scaling) : scaling_(scaling), offsets_(dim), gains_(dim, 1) {}

template <Scalar T>
void Scaler<T>::fit(Rows<T> x, Input<T> y) {
  if (!active()) return;
  const bool centre = scaling_ != Scaling::gain;
  for (Index j = 0; j < (centre ? x.dim : 1); ++j) {
    const Level<T> level = measure_level(x.columns(j, 1), centre);
    offsets_[j] = T(level.offset);
    gains_[j] = R(1 / level.scale);
  }
  if (!centre) std::ranges::fill(gains_, gains_[0]);
  const Level<T> level = measure_level(as_column(y), centre);
  target_offset_ = T(level.offset);
  target_scale_ = R(level.scale);
}

template <Scalar T>
Rows<T> Scaler<T>::scale_inputs(Rows<T> x, Matrix<T>& scratch) const {
  if (!active() || x.count == 0) return {x.data, x.count, dim(), x.stride};
  if (scaling_ == Scaling::gain && x.sliding()) {
    scratch.resize(1, x.count - 1 + x.dim);
    std::copy_n(x[x.count - 1].data(), scratch.dim(), scratch[0].data());
    simd::scale<T>(scratch[0], gains_[0]);
    return {&scratch[0][x.count - 1], x.count, x.dim, -1};
  }
  scratch.resize(x.count, dim());
  for (Index i = 0; i < x.count; ++i) {
    const T* from = x[i].data();
    T* to = scratch[i].data();
    for (Index j = 0; j < x.dim; ++j) to[j] = (from[j] - offsets_[j]) * gains_[j];
    if (scaling_ == Scaling::affine) to[x.dim] = 1;
  }
  return scratch.grid();
}

template <Scalar T>
Input<T> Scaler<T>::scale_targets(Input<T> y, Vector<T>& scratch) const {
  if (!active()) return y;
  scratch.resize(y.size());
  const R gain = 1 / target_scale_;
  for (std::size_t i = 0; i < y.size(); ++i) scratch[i] = (y[i] - target_offset_) * gain;
  return scratch;
}

template <Scalar T>
void Scaler<T>::restore(Output<T> prediction, Output<double> variance) const {
  if (!active()) return;
  for (T& value : prediction) value = value * target_scale_ + target_offset_;
  for (double& value : variance) value *= squared(double(target_scale_));
}

template <Scalar T>
void Scaler<T>::state(Archive& archive) {
  if (!active()) return;
  archive("offsets", offsets_);
  archive("gains", gains_);
  archive("target offset", target_offset_);
  archive("target scale", target_scale_);
}

KADAPT_INSTANTIATE_SCALAR(measure_level);
KADAPT_INSTANTIATE(Scaler);

}  // namespace kadapt
