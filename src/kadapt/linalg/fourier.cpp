#include "kadapt/linalg/fourier.hpp"

#include <unsupported/Eigen/FFT>

namespace kadapt {

Vector<std::complex<double>> fourier_transform(Input<std::complex<double>> values, bool inverse) {
  if (values.size() < 2) return {values.begin(), values.end()};
  thread_local Eigen::FFT<double> transform;  // it keeps its plans
  Vector<std::complex<double>> result(values.size());
  if (inverse) {
    transform.inv(result.data(), values.data(), std::ssize(values));
  } else {
    transform.fwd(result.data(), values.data(), std::ssize(values));
  }
  return result;
}

}  // namespace kadapt
