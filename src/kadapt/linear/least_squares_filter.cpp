#include "kadapt/linear/least_squares_filter.hpp"

#include <array>

namespace kadapt {
namespace {

constexpr Index kSamplesPerPart = 48;

}  // namespace

template <Scalar T>
Rows<double> real_rows(Rows<T> x, Matrix<double>& scratch) {
  if constexpr (Real<T>) {
    return converted<double, T>(x, scratch);
  } else {
    scratch.resize(2 * x.count, 2 * x.dim);
    for (Index i = 0; i < x.count; ++i) {
      const Output<double> for_real = scratch[2 * i];
      const Output<double> for_imaginary = scratch[2 * i + 1];
      for (Index j = 0; j < x.dim; ++j) {
        for_real[2 * j] = for_imaginary[2 * j + 1] = x[i][j].real();
        for_imaginary[2 * j] = x[i][j].imag();
        for_real[2 * j + 1] = -x[i][j].imag();
      }
    }
    return scratch.grid();
  }
}

template <Scalar T>
void LeastSquaresFilter<T>::run(const Batch<T>& batch) {
  std::array<double, kSamplesPerPart * kParts<T>> y;
  std::array<double, kSamplesPerPart * kParts<T>> prediction;
  std::array<double, kSamplesPerPart * kParts<T>> variance;
  for (Index first = 0; first < batch.size(); first += kSamplesPerPart) {
    const Batch<T> part = batch.part(first, kSamplesPerPart);
    std::ranges::copy(as_real(part.y), y.begin());
    core_.learn(real_rows(part.x, rows_), y, prediction, variance);
    std::copy_n(prediction.begin(), part.size() * kParts<T>, as_real(part.prediction).begin());
    for (std::size_t i = 0; i < part.variance.size(); ++i) {
      part.variance[i] = kParts<T> * variance[i * kParts<T>];
    }
  }
}

template <Scalar T>
void LeastSquaresFilter<T>::predict(const Batch<T>& batch) const {
  thread_local Matrix<double> scratch;
  for (Index first = 0; first < batch.size(); first += kSamplesPerPart) {
    const Batch<T> part = batch.part(first, kSamplesPerPart);
    const Rows<double> rows = real_rows(part.x, scratch);
    const auto prediction = as_real(part.prediction);
    for (Index i = 0; i < rows.count; ++i) prediction[i] = RealOf<T>(core_.predict(rows[i]));
    for (Index i = 0; i < std::ssize(part.variance); ++i) {
      part.variance[i] = kParts<T> * core_.variance(rows[i * kParts<T>]);
    }
  }
}

template <Scalar T>
std::vector<T> LeastSquaresFilter<T>::weights() const {
  std::vector<T> weights(size());
  std::ranges::copy(core_.weights(), as_real(Output<T>(weights)).begin());
  return weights;
}

template <Scalar T>
void LeastSquaresFilter<T>::set_weights(Input<T> weights) {
  std::ranges::copy(as_real(weights), core_.weights().begin());
}

KADAPT_INSTANTIATE_SCALAR(real_rows);
KADAPT_INSTANTIATE(LeastSquaresFilter);

}  // namespace kadapt
