#pragma once

#include "kadapt/parts/learner.hpp"

namespace kadapt {

/// How a row is shared between the linear and the kernel part of a model.
struct HybridLayout {
  /// The last so many inputs go to the kernel alone, the rest to the taps. With 0, both see all.
  Index kernel_inputs = 0;
  double balance = 1;
  /// For complex data: the input, from 1, whose phase is taken out of the whole sample; or 0.
  Index phase = 0;

  void describe(Fields& field);
};

/// Turns input rows into real linear features and the kernel's inputs.
///
/// A complex input gives a feature for each part, so the model is widely linear. Most radio systems
/// answer a turned input with an equally turned output; taking one input's phase out of inputs and
/// target alike spares the kernel from learning that at every angle.
template <Scalar T>
class HybridFeatures {
 public:
  HybridFeatures(Index dim, const HybridLayout& layout);

  const HybridLayout& layout() const { return layout_; }
  /// The taps, the two parts of the turn if there is one, and the bias.
  Index linear_dim() const { return tap_parts_ + (layout_.phase > 0 ? 3 : 1); }
  Index kernel_dim() const { return kernel_parts_; }
  /// The factor on linear feature j.
  double gain(Index j) const {
    return j < tap_parts_ ? layout_.balance : j + 1 < linear_dim() ? 1 : kBias;
  }

  void assign(Rows<T> x);
  Rows<double> kernel_inputs() const {
    return inputs_.grid().columns(inputs_.dim() - kernel_parts_, kernel_parts_);
  }
  /// The linear features of the leading rows, each followed by its row of `z`.
  Rows<double> beside(Rows<double> z);

  Wide<T> turned(Index row, T y) const {
    return layout_.phase > 0 ? Wide<T>(y) * turns_[row] : Wide<T>(y);
  }
  T turned_back(Index row, Wide<T> y) const {
    return T(layout_.phase > 0 ? y * conjugate(turns_[row]) : y);
  }

 private:
  /// Small, because under forgetting a freely drifting offset would only follow the noise.
  static constexpr double kBias = 0.2;

  HybridLayout layout_;
  Index tap_parts_;
  Index kernel_parts_;
  Matrix<double> inputs_;
  Vector<Wide<T>> turns_;
  Matrix<double> features_;
};

}  // namespace kadapt
