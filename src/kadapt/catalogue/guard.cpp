#include "kadapt/catalogue/guard.hpp"

#include <fmt/core.h>

#include "kadapt/simd/vectors.hpp"

namespace kadapt {
namespace {

template <Scalar T>
[[noreturn]] void refuse(Index row, std::string_view what, T value) {
  throw RowError(RowError::Kind::bad_sample, row,
                 is_finite(value)
                     ? fmt::format("{} is beyond the limit of {:g}", what, limits::kMagnitude<T>)
                     : fmt::format("{} is NaN or infinite", what));
}

}  // namespace

template <Scalar T>
RealOf<T> peak_of(Rows<T> x) {
  if (x.count == 0) return 0;
  if (x.stride == x.dim) return simd::peak<T>({x.data, std::size_t(x.count * x.dim)});
  if (x.sliding()) return simd::peak<T>({x[x.count - 1].data(), std::size_t(x.count - 1 + x.dim)});
  RealOf<T> peak = 0;
  for (Index i = 0; i < x.count; ++i) peak = std::max(peak, simd::peak<T>(x[i]));
  return peak;
}

template <Scalar T>
bool all_usable(Rows<T> x, Input<T> y) {
  return std::max(peak_of(x), simd::peak<T>(y)) <= limits::kMagnitude<T>;
}

template <Scalar T>
void check_samples(Rows<T> x, Input<T> y, bool allow_missing) {
  if (all_usable(x, y)) return;
  const auto bad = [&](T value) {
    return is_finite(value) ? !all_usable<T>({}, {&value, 1}) : !allow_missing;
  };
  for (Index i = 0; i < x.count; ++i) {
    for (Index j = 0; j < x.dim; ++j) {
      if (bad(x[i][j])) refuse(i, fmt::format("input {}", j), x[i][j]);
    }
    if (!y.empty() && bad(y[i])) refuse(i, "the target", y[i]);
  }
}

template <Scalar T>
void DivergenceGuard::check(Input<T> prediction, Input<T> y, const Blueprint& blueprint) {
  if (simd::peak<T>(prediction) <= kMargin * peak_target_) {
    peak_target_ = std::max<double>(peak_target_, simd::peak<T>(y));
    return;
  }
  for (Index i = 0; i < std::ssize(y); ++i) {
    peak_target_ = std::max(peak_target_, largest_part(y[i]));
    // Weights that were set by hand may predict anything before a target has been seen.
    if (is_finite(prediction[i]) &&
        (peak_target_ == 0 || largest_part(prediction[i]) <= kMargin * peak_target_)) {
      continue;
    }
    failed_ = true;
    const bool has_step = blueprint.resolve({}).contains("step");
    throw RowError(RowError::Kind::diverged, i,
                   fmt::format("{} has diverged; {}", blueprint.entry().about.name,
                               has_step ? "use a smaller step"
                                        : "use more regularisation, or look for an outlier"));
  }
}

void DivergenceGuard::throw_failed() {
  throw DataError("this filter has diverged, and must be reset before further use");
}

void DivergenceGuard::state(Archive& archive) {
  require_sound();
  archive("peak target", peak_target_);
}

KADAPT_INSTANTIATE_SCALAR(peak_of);
KADAPT_INSTANTIATE_SCALAR(all_usable);
KADAPT_INSTANTIATE_SCALAR(check_samples);
template void DivergenceGuard::check(Input<float>, Input<float>, const Blueprint&);
template void DivergenceGuard::check(Input<double>, Input<double>, const Blueprint&);
template void DivergenceGuard::check(Input<std::complex<float>>, Input<std::complex<float>>,
                                     const Blueprint&);
template void DivergenceGuard::check(Input<std::complex<double>>, Input<std::complex<double>>,
                                     const Blueprint&);

}  // namespace kadapt
