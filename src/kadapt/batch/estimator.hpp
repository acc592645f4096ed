#pragma once

#include <map>
#include <string>

#include "kadapt/core/archive.hpp"
#include "kadapt/core/fields.hpp"

namespace kadapt {

struct Training {
  Rows<double> x;
  /// One column, unless the estimator says otherwise.
  Rows<double> y;
  /// Each is empty, or has a value for every row.
  Input<double> weights{};
  Input<double> offset{};

  Index size() const { return x.count; }
  double weight(Index row) const { return weights.empty() ? 1 : weights[row]; }
};

struct Query {
  enum class Kind {
    value,
    /// What a value is decided from: a GLM's linear predictor, or an SVM's margins.
    decision,
    standard_error,
    /// With respect to each input.
    derivative,
  };
  Kind kind = Kind::value;
  /// Of a derivative.
  Index order = 1;
  Input<double> offset{};
};

/// What a fit found, by name; a single number is a table of one.
using Findings = std::map<std::string, Matrix<double>>;

/// A model that is fitted to all its rows at once. It trusts its input: `BatchModel` checks first.
class Estimator {
 public:
  Estimator() = default;
  Estimator(const Estimator&) = delete;
  Estimator& operator=(const Estimator&) = delete;
  virtual ~Estimator() = default;

  virtual void fit(const Training& training) = 0;
  /// A row of answers for each row. Throws UsageError for a query that it cannot answer.
  virtual Matrix<double> predict(Rows<double> x, const Query& query) const = 0;
  virtual Findings findings() const = 0;
  /// Why the solver stopped: "converged", "iteration limit" or "separation".
  virtual std::string status() const { return "converged"; }
  /// For a fit to rows of `dim` inputs.
  virtual void state(Archive& archive, Index dim) = 0;
};

inline Matrix<double> finding(Input<double> values) { return Matrix<double>(as_row(values)); }
inline Matrix<double> finding(double value) { return finding({&value, 1}); }

}  // namespace kadapt
