#pragma once

#include "kadapt/linalg/cholesky.hpp"
#include "kadapt/parts/dictionary.hpp"

namespace kadapt {

/// Centres with the Cholesky factor L of their kernel matrix K, plus a ridge. The coordinates
/// z = L⁻¹·k(x) are those of φ(x) in an orthonormal basis of the centres' span.
template <Real R>
class Basis {
 public:
  /// The coordinates of a block of inputs, and each one's nearest centre.
  class Block {
   public:
    /// Rows have `width` entries; those past the number of centres are 0.
    explicit Block(Index width) : z_(0, width) {}
    Rows<R> coordinates() const { return z_.grid(); }
    Nearest nearest(Index row) const { return {Index(nearest_[1][row]), nearest_[0][row]}; }

   private:
    friend class Basis;
    Matrix<R> z_;
    Matrix<R> points_;  // by coordinate
    Matrix<R> nearest_;
    Vector<R> table_;
  };

  Basis(Index dim, const Kernel& kernel) : centres_(dim, kernel) {}

  Index size() const { return centres_.size(); }
  const Dictionary<R>& centres() const { return centres_; }
  const Kernel& kernel() const { return centres_.kernel(); }
  const Cholesky<R>& factor() const { return factor_; }

  /// z ← L⁻¹·k(x)
  void project(Input<R> x, Vector<R>& z) const;
  /// The same for a few dozen rows together.
  void project(Rows<R> x, Block& block) const;

  /// Adds x as a centre, given its coordinates and the squared pivot κ(x, x) + ridge − ‖z‖².
  void append(Input<R> x, Input<R> z, R squared_pivot);
  /// After `append`, gives the rows of `block` from `first` on their new coordinate.
  void extend(Block& block, Index first, Input<R> z) const;
  /// See `Cholesky::remove`.
  Input<Rotation<R>> remove(Index i);

  /// L ← factor·L, for a filter whose matrix is not K but grows as it does.
  void scale(R factor) { factor_.scale(factor); }

  /// The diagonal of (K + ridge)⁻¹. Its reciprocal says how much of each centre the others cannot
  /// represent. Once asked for, it is kept up to date, at a few solves for each change.
  Input<R> inverse_diagonal();
  /// column ← (K + ridge)⁻¹·eᵢ
  void inverse_column(Index i, Vector<R>& column) const;

  void state(Archive& archive, Index most);

 private:
  R exact_inverse_diagonal(Index i);

  Dictionary<R> centres_;
  Cholesky<R> factor_;
  Vector<R> inverse_diagonal_;
  Index removals_ = 0;
  // Scratch
  Vector<R> column_;
  Vector<R> unit_;
};

}  // namespace kadapt
