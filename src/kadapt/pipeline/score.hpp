#pragma once

#include "kadapt/pipeline/any_model.hpp"

namespace kadapt {

/// 10·log₁₀, finite even at 0.
double decibels(double power);

/// The running error of a model and its baseline, over the whole rows after the first `skip`.
class Score {
 public:
  Score(Index parts, Index skip) : parts_(parts), skip_(skip) {}

  void add(const Chunk& chunk, const Answers& answers);

  Index rows() const { return rows_; }
  Index scored() const { return scored_; }
  /// Rows with a missing value, and rows that only have one among their lags.
  Index missing() const { return missing_; }
  Index near_missing() const { return near_missing_; }

  /// These are NaN if no row was scored; the normalised ones also if the target never varied.
  double mse() const { return error_ / double(scored_); }
  double nmse_db() const { return normalised_db(error_); }
  double linear_nmse_db() const { return normalised_db(linear_error_); }
  double target_variance() const { return spread() / double(scored_); }

 private:
  double spread() const;
  double normalised_db(double error) const;

  Index parts_;
  Index skip_;
  Index rows_ = 0;
  Index scored_ = 0;
  Index missing_ = 0;
  Index near_missing_ = 0;
  double error_ = 0;
  double linear_error_ = 0;
  /// Sums about the first scored target, so that an offset costs no digits.
  std::complex<double> origin_;
  std::complex<double> sum_;
  double squares_ = 0;
};

/// Value `row` of interleaved parts.
inline std::complex<double> value_at(Input<double> values, Index row, Index parts) {
  return {values[row * parts], parts == 2 ? values[row * 2 + 1] : 0};
}

}  // namespace kadapt
