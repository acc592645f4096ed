#pragma once

#include <vector>

#include "kadapt/core/matrix.hpp"

namespace kadapt::search {

/// Chooses columns for a least-squares fit, adding and dropping one at a time.
class Stepwise {
 public:
  /// The last `outputs` columns of `rows` are fitted, from a constant and some of the others. The
  /// first `forced` are always in. A column must raise the likelihood by `penalty` / 2 per output.
  Stepwise(Rows<double> rows, Index forced, Index outputs, double penalty);

  bool chosen(Index column) const { return chosen_[column]; }
  /// How much the column lowered the squared error when it entered.
  double strength(Index column) const { return strength_[column]; }
  /// A row for each output.
  Matrix<double> residuals(Rows<double> rows) const;

 private:
  /// How much adding or dropping the column would change the squared error; 0 if it is redundant.
  double effect(Index column) const;
  double squared_error() const;
  void toggle(Index column);

  Index candidates_;
  Vector<double> means_;
  Vector<double> spreads_;
  /// The centred Gram matrix, with the chosen columns swept.
  Matrix<double> swept_;
  std::vector<bool> chosen_;
  std::vector<double> strength_;
};

}  // namespace kadapt::search
