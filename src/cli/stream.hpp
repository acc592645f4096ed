#pragma once

#include "cli/options.hpp"
#include "kadapt/formats/selection.hpp"
#include "kadapt/pipeline/any_model.hpp"

namespace kadapt::cli {

std::unique_ptr<Table> open_data(const DataOptions& options);

/// The chosen columns of a table, a chunk at a time.
class Stream {
 public:
  /// If the model is complex, so is every signal. If not, each part of a complex input is an input.
  Stream(std::unique_ptr<Table> table, Selection selection, bool complex, bool skip_missing);
  /// With the columns that the options choose; complex if the target is.
  static Stream open(const DataOptions& options);

  const Table& table() const { return *table_; }
  const Selection& selection() const { return selection_; }
  bool complex() const { return complex_; }
  /// The number of inputs, as a model counts them.
  Index inputs() const { return input_parts_ / (complex_ ? 2 : 1); }

  /// At most `most` rows, which last until the next call; none at the end or on an interrupt.
  Chunk next(Index most = kChunkRows);
  /// Restates an error in the latest chunk in the terms of the file.
  [[noreturn]] void fail(const RowError& error) const;

  static constexpr Index kChunkRows = 1536;

 private:
  void add(const Variable& variable);
  void note_unused_columns() const;
  Index usable_rows(Rows<double> rows);

  std::unique_ptr<Table> table_;
  Selection selection_;
  bool complex_;
  bool skip_missing_;
  /// The table's columns that are read, and each part's place among them, or -1 for 0.
  std::vector<Index> wanted_;
  std::vector<Index> places_;
  Index input_parts_ = 0;
  Index rows_ = 0;
  Index earlier_rows_ = 0;  // before the latest chunk
  Vector<double> cells_;
  Vector<double> inputs_;
  Vector<double> targets_;
  std::string failure_;
};

}  // namespace kadapt::cli
