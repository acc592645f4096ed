#pragma once

#include "kadapt/catalogue/blueprint.hpp"

namespace kadapt {

/// The largest magnitude of any part of any value; infinite if one is NaN.
template <Scalar T>
RealOf<T> peak_of(Rows<T> x);

/// Whether every value is finite, and small enough to square.
template <Scalar T>
bool all_usable(Rows<T> x, Input<T> y);

/// Throws RowError for the first row with a value that is not usable. With `allow_missing`, one
/// that is not finite passes.
template <Scalar T>
void check_samples(Rows<T> x, Input<T> y, bool allow_missing = false);

/// Notices a filter whose predictions have left every target far behind. It then stays failed.
class DivergenceGuard {
 public:
  /// Throws RowError, naming the first such row and the remedy.
  template <Scalar T>
  void check(Input<T> prediction, Input<T> y, const Blueprint& blueprint);

  template <Scalar T>
  void check(T prediction, T y, const Blueprint& blueprint) {
    const double target = largest_part(y);
    if (largest_part(prediction) <= kMargin * peak_target_ && target <= peak_target_) return;
    check<T>({&prediction, 1}, {&y, 1}, blueprint);
  }

  void require_sound() const {
    if (failed_) throw_failed();
  }
  void state(Archive& archive);

 private:
  /// Far above what an outlier among the inputs does to a sound filter.
  static constexpr double kMargin = 1e8;

  template <Scalar T>
  static double largest_part(T value) {
    if (!is_finite(value)) return kInfinity;
    return std::max(std::abs(std::real(value)), std::abs(std::imag(value)));
  }
  [[noreturn]] static void throw_failed();

  double peak_target_ = 0;
  bool failed_ = false;
};

}  // namespace kadapt
