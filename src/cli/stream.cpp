#include "cli/stream.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/terminal.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::cli {

std::unique_ptr<Table> open_data(const DataOptions& options) {
  const auto& paths = options.paths;
  return paths.size() == 2 ? open_pair(paths[0], paths[1], options.text)
                           : open_table(paths[0], options.text);
}

Stream::Stream(std::unique_ptr<Table> table, Selection selection, bool complex, bool skip_missing)
    : table_(std::move(table)),
      selection_(std::move(selection)),
      complex_(complex),
      skip_missing_(skip_missing) {
  for (const Variable& input : selection_.inputs) add(input);
  input_parts_ = std::ssize(places_);
  if (!selection_.target) return;
  if (selection_.target->complex() && !complex)
    throw UsageError("the target is complex, but the model is real");
  add(*selection_.target);
}

Stream Stream::open(const DataOptions& options) {
  auto table = open_data(options);
  Selection selection = select_columns(table->layout(), options.target, options.inputs);
  const bool complex = selection.target->complex();
  Stream stream(std::move(table), std::move(selection), complex, options.skip_missing);
  if (!options.inputs) stream.note_unused_columns();
  return stream;
}

void Stream::add(const Variable& variable) {
  for (const Index column : {variable.real, variable.imaginary}) {
    if (column >= 0 || complex_) places_.push_back(column >= 0 ? std::ssize(wanted_) : -1);
    if (column >= 0) wanted_.push_back(column);
  }
}

void Stream::note_unused_columns() const {
  std::vector<std::string> unused;
  for (const Variable& variable : variables_of(table_->layout())) {
    if (variable.kind != Column::Kind::number && variable.real != selection_.target->real) {
      unused.push_back(variable.name);
    }
  }
  if (unused.empty()) return;
  note(fmt::format("not using as inputs the time, index or text columns: {}",
                   fmt::join(unused, ", ")));
}

Chunk Stream::next(Index most) {
  constexpr Index kMostCells = 1 << 18;
  if (!failure_.empty()) throw DataError(failure_);
  if (interrupt_requested()) return {};
  const Index width = std::ssize(wanted_);
  most = std::clamp<Index>(kMostCells / std::max<Index>(width, 1), 1, most);
  cells_.resize(most * width);
  Grid<double> cells{cells_.data(), most, width};
  cells.count = table_->read(wanted_, cells);
  cells.count = usable_rows(cells);
  if (cells.count == 0 && !failure_.empty()) throw DataError(failure_);
  if (cells.count == 0 && !table_->remark().empty()) note(table_->remark());
  if (cells.count + rows_ == 0 && !interrupt_requested()) throw DataError("the data have no rows");
  earlier_rows_ = rows_;
  rows_ += cells.count;

  const Index target_parts = std::ssize(places_) - input_parts_;
  inputs_.resize(cells.count * input_parts_);
  targets_.resize(cells.count * target_parts);
  const auto gather = [&](Grid<double> to, Index first) {
    for (Index j = 0; j < to.dim; ++j) {
      const Index place = places_[first + j];
      for (Index i = 0; i < to.count; ++i) to[i][j] = place < 0 ? 0 : cells[i][place];
    }
    return to;
  };
  gather({targets_.data(), cells.count, target_parts}, input_parts_);
  return {gather({inputs_.data(), cells.count, input_parts_}, 0), targets_};
}

Index Stream::usable_rows(Rows<double> rows) {
  const Input<double> all(rows.data, rows.count * rows.dim);
  if (skip_missing_ || std::isfinite(simd::peak<double>(all))) return rows.count;
  const Index at = std::ranges::find_if_not(all, is_finite<double>) - all.begin();
  const Index column = wanted_[at % rows.dim];
  failure_ = fmt::format(
      "{}, column {} ({}): the value is missing or not finite; --missing skip passes over such "
      "rows",
      table_->place(at / rows.dim), column + 1, table_->layout().columns[column].name);
  return at / rows.dim;
}

void Stream::fail(const RowError& error) const {
  const Index row = earlier_rows_ + error.row();
  throw DataError(
      fmt::format("{} (row {}): {}", table_->place(error.row()), row + 1, error.cause()));
}

}  // namespace kadapt::cli
