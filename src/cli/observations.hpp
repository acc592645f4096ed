#pragma once

#include "cli/dataset.hpp"
#include "kadapt/batch/estimator.hpp"
#include "kadapt/io/model_file.hpp"

namespace kadapt::cli {

/// A whole table as a batch model sees it: the rows that have no missing input.
struct Observations {
  /// For a new model. A classifier's target may be a column of names.
  static Observations for_fit(const Options& options, bool classifier);
  /// For a saved model of `inputs` inputs. The target may be absent.
  static Observations for_model(const Options& options, const ModelFile& file, Index inputs);

  Training training() const { return {x.grid(), as_column(Input<double>(y)), weights, offset}; }

  Matrix<double> x;
  /// NaN where the target is not known. A named class is its position in `classes`.
  std::vector<double> y;
  std::vector<double> weights;
  std::vector<double> offset;
  /// Where each row is among the `table_rows`.
  std::vector<Index> rows;
  Index table_rows = 0;

  /// Whether the names come from the file.
  bool named = false;
  std::vector<std::string> input_names;
  /// Empty if there is no target.
  std::string target_name;
  std::vector<std::string> classes;
};

}  // namespace kadapt::cli
