#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstddef>
#include <limits>
#include <span>
#include <type_traits>

namespace kadapt {

using Index = std::ptrdiff_t;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

template <class T>
concept Complex = std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

template <class T>
concept Scalar = Real<T> || Complex<T>;

template <Scalar T>
using RealOf = decltype(std::real(T{}));

/// T in double precision.
template <Scalar T>
using Wide = std::conditional_t<Complex<T>, std::complex<double>, double>;

/// How many real numbers make one T.
template <Scalar T>
inline constexpr Index kParts = Complex<T> ? 2 : 1;

template <class T>
using Input = std::span<const T>;

template <class T>
using Output = std::span<T>;

/// A view of `count` rows of `dim` values. Rows may overlap: the windows of a delay line are the
/// signal, stored newest first, seen with a stride of -1.
template <class T>
struct Grid {
  T* data = nullptr;
  Index count = 0;
  Index dim = 0;
  Index stride = dim;

  std::span<T> operator[](Index row) const { return {data + row * stride, std::size_t(dim)}; }
  Grid rows(Index first, Index n) const { return {data + first * stride, n, dim, stride}; }
  /// A view of no rows may have no data, and then has nothing to move along.
  Grid columns(Index first, Index n) const {
    return {count > 0 ? data + first : data, count, n, stride};
  }
  bool sliding() const { return stride == -1; }

  // NOLINTNEXTLINE(google-explicit-constructor): adding const is as safe as it is for a span
  operator Grid<const T>() const { return {data, count, dim, stride}; }
};

template <class T>
using Rows = Grid<const T>;

template <class T>
Grid<T> as_row(std::span<T> values) {
  return {values.data(), 1, std::ssize(values)};
}

template <class T>
Grid<T> as_column(std::span<T> values) {
  return {values.data(), std::ssize(values), 1};
}

/// Complex values as interleaved real and imaginary parts; real values as they are.
template <class T>
auto as_real(std::span<T> values) {
  using Plain = std::remove_const_t<T>;
  using Part = std::conditional_t<std::is_const_v<T>, const RealOf<Plain>, RealOf<Plain>>;
  return std::span<Part>(reinterpret_cast<Part*>(values.data()), values.size() * kParts<Plain>);
}

template <class T>
auto as_real(Grid<T> grid) {
  constexpr Index kCount = kParts<std::remove_const_t<T>>;
  const auto first = as_real(std::span<T>(grid.data, 0));
  return Grid<typename decltype(first)::element_type>{first.data(), grid.count, grid.dim * kCount,
                                                      grid.stride * kCount};
}

template <Scalar T>
T conjugate(T value) {
  if constexpr (Complex<T>) {
    return std::conj(value);
  } else {
    return value;
  }
}

/// |value|², without the square root that `std::norm` takes on the way.
template <Scalar T>
RealOf<T> squared(T value) {
  if constexpr (Complex<T>) {
    return value.real() * value.real() + value.imag() * value.imag();
  } else {
    return value * value;
  }
}

template <Scalar T>
RealOf<T> magnitude(T value) {
  if constexpr (Complex<T>) {
    return std::sqrt(squared(value));
  } else {
    return std::abs(value);
  }
}

/// a·b, without the recovery of infinities that slows the complex operator.
template <Scalar T>
T times(T a, T b) {
  if constexpr (Complex<T>) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
  } else {
    return a * b;
  }
}

/// a / b, but 0 where the divisor is too faint to divide by: silence teaches nothing.
template <Real R>
R ratio(R a, R b) {
  constexpr R kFaintest = std::numeric_limits<R>::min() / std::numeric_limits<R>::epsilon();
  return b > kFaintest ? a / b : 0;
}

/// value / |value|, and 0 at 0.
template <Scalar T>
T sign(T value) {
  if constexpr (Complex<T>) {
    return value == T{} ? T{} : value / magnitude(value);
  } else {
    return T(int(value > 0) - int(value < 0));
  }
}

/// The value, moved towards 0 by `level` and no further.
template <Scalar T>
T shrunk(T value, RealOf<T> level) {
  if constexpr (Complex<T>) {
    return value * std::max(1 - ratio(level, magnitude(value)), RealOf<T>(0));
  } else {
    return value - std::min(std::max(value, -level), level);
  }
}

template <Scalar T>
bool is_finite(T value) {
  return std::isfinite(std::real(value)) && std::isfinite(std::imag(value));
}

constexpr Index round_up(Index n, Index multiple) {
  return (n + multiple - 1) / multiple * multiple;
}

}  // namespace kadapt

/// Compiles a class template once, in its source file, for every scalar type.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define KADAPT_INSTANTIATE(Class)            \
  template class Class<float>;               \
  template class Class<double>;              \
  template class Class<std::complex<float>>; \
  template class Class<std::complex<double>>

/// The same for a function template, over the real types or over all four.
#define KADAPT_INSTANTIATE_REAL(function)             \
  template decltype(function<float>) function<float>; \
  template decltype(function<double>) function<double>

#define KADAPT_INSTANTIATE_SCALAR(function)                                       \
  KADAPT_INSTANTIATE_REAL(function);                                              \
  template decltype(function<std::complex<float>>) function<std::complex<float>>; \
  template decltype(function<std::complex<double>>) function<std::complex<double>>
// NOLINTEND(bugprone-macro-parentheses)
