#pragma once

#include "kadapt/parts/expansion.hpp"
#include "kadapt/parts/ring.hpp"

namespace kadapt {

/// The latest samples, each with its kernel values at every centre of an expansion.
template <Scalar T>
class KernelWindow {
  using R = RealOf<T>;

 public:
  KernelWindow(const Expansion<T>& f, Index order)
      : ring_(order), inputs_(f.centres().dim(), f.kernel()), targets_(order), values_(order, 0) {}

  /// Samples are numbered by their places, in no order of age.
  Index size() const { return ring_.size(); }
  Index newest() const { return ring_.place(0); }
  Input<R> operator[](Index j) const { return values_[j]; }

  /// Takes f's current sample. `changed` is a centre that has just been added or replaced, or -1.
  void push(const Expansion<T>& f, Input<T> x, T y, Index changed);
  /// Each target, less f as it now is.
  void errors(const Expansion<T>& f, Vector<T>& errors) const;

  void state(Archive& archive, const Expansion<T>& f);

 private:
  Ring ring_;
  Dictionary<R> inputs_;
  Vector<T> targets_;
  Matrix<R> values_;
  Vector<R> column_;
};

}  // namespace kadapt
