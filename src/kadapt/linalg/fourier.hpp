#pragma once

#include <vector>

#include "kadapt/core/matrix.hpp"

namespace kadapt {

/// The discrete Fourier transform for convolutions, in place. An array is `size()` real parts and
/// then as many imaginary ones. The spectrum is left in an order of its own, which products do not
/// mind; that is what lets every stage run on whole vectors.
template <Real R>
class Fourier {
 public:
  static constexpr Index kSmallest = 256;

  /// `size` is a power of two, at least `kSmallest`.
  explicit Fourier(Index size);

  Index size() const { return size_; }
  /// Where frequency k/size is in a spectrum.
  Index position(Index k) const;

  void forward(R* values);
  /// Gives `size()` times the signal.
  void inverse(R* values);

 private:
  void transpose(const R* from, R* to, Index rows) const;

  Index size_;
  /// The twiddles of each stage; those of the last four act on the transposed array.
  std::vector<Vector<R>> stages_;
  Vector<R> scratch_;
};

}  // namespace kadapt
