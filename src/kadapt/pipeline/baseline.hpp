#pragma once

#include "kadapt/catalogue/filter.hpp"

namespace kadapt {

/// The linear filter that a model is measured against: NLMS or, where the rows are short enough,
/// RLS, whichever has lately done better.
template <Scalar T>
class Baseline {
 public:
  Baseline(Index dim, Scaling scaling, bool with_rls);

  void run(Rows<T> x, Input<T> y, Output<T> prediction);
  void predict(Rows<T> x, Output<T> prediction) const;
  void state(Archive& archive);

 private:
  std::vector<WarmUp<T>> filters_;
  /// NLMS's recent squared error minus RLS's.
  double rls_lead_ = 0;
  Vector<T> second_;
};

}  // namespace kadapt
