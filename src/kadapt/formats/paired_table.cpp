#include <fmt/core.h>

#include <array>

#include "kadapt/core/errors.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/formats/table.hpp"

namespace kadapt {
namespace {

class PairedTable final : public Table {
 public:
  PairedTable(const std::string& first, const std::string& second, const TextOptions& options)
      : sides_{Side{first, open_table(first, options)}, Side{second, open_table(second, options)}} {
    const Layout& a = sides_[0].table->layout();
    const Layout& b = sides_[1].table->layout();
    if (a.rate && b.rate && *a.rate != *b.rate) {
      throw DataError(
          fmt::format("the sample rates differ: {} Hz in {} and {} Hz in {}; resample one", *a.rate,
                      first, *b.rate, second));
    }
    layout_ = {a.columns,          a.named && b.named, a.rate ? a.rate : b.rate,
               a.audio && b.audio, a.live || b.live,   std::ssize(a.columns)};
    layout_.columns.insert(layout_.columns.end(), b.columns.begin(), b.columns.end());
  }

  Index read(Input<Index> wanted, Grid<double> rows) override {
    for (Side& side : sides_) side.wanted.clear();
    for (const Index column : wanted) {
      const bool second = column >= layout_.second_file;
      sides_[second].wanted.push_back(second ? column - layout_.second_file : column);
    }
    for (Side& side : sides_) side.refill(rows.count);
    // A recording that has ended is silent; any other input that has ended is unknown.
    const bool silent = layout_.audio && sides_[0].left() == 0;
    const Index count =
        std::min({rows.count, silent ? rows.count : sides_[0].left(), sides_[1].left()});
    std::array<Index, 2> columns{};
    for (Index j = 0; j < rows.dim; ++j) {
      const bool second = wanted[j] >= layout_.second_file;
      const Side& side = sides_[second];
      const Index column = columns[second]++;
      for (Index i = 0; i < count; ++i)
        rows[i][j] = silent && !second ? 0 : side.rows()[side.used + i][column];
    }
    for (Side& side : sides_) side.used = std::min((side.latest = side.used) + count, side.count);
    for (Side& side : sides_) {  // at the end, only to count what is left
      while (count == 0 && side.left() > 0 && !side.table->layout().live &&
             !interrupt_requested()) {
        side.used = side.count;
        side.refill(rows.count);
      }
    }
    return count;
  }

  std::string place(Index row) const override {
    const std::string second = sides_[1].table->place(sides_[1].latest + row);
    return sides_[0].count == 0 ? second
                                : sides_[0].table->place(sides_[0].latest + row) + " and " + second;
  }
  std::optional<double> progress() const override { return sides_[1].table->progress(); }

  std::string remark() const override {
    const auto& [first, second] = sides_;
    if (first.total == second.total) return {};
    const bool padded = layout_.audio && first.total < second.total;
    return fmt::format("the lengths differ: {} has {} samples and {} has {}; {}", first.path,
                       first.total, second.path, second.total,
                       padded ? "the input was taken as silent after its end"
                              : "the longer was cut to the shorter");
  }

 private:
  struct Side {
    std::string path;
    std::unique_ptr<Table> table;
    std::vector<Index> wanted{};
    std::vector<double> cells{};
    Index count = 0;
    Index used = 0;
    Index latest = 0;
    Index total = 0;

    Rows<double> rows() const { return {cells.data(), count, std::ssize(wanted)}; }
    Index left() const { return count - used; }
    void refill(Index most) {
      if (left() > 0) return;
      cells.resize(most * wanted.size());
      total += count = table->read(wanted, {cells.data(), most, std::ssize(wanted)});
      used = 0;
    }
  };

  std::array<Side, 2> sides_;
};

}  // namespace

std::unique_ptr<Table> open_pair(const std::string& first, const std::string& second,
                                 const TextOptions& options) {
  if (first == "-" && second == "-")
    throw UsageError("only one of the two files can be standard input");
  return std::make_unique<PairedTable>(first, second, options);
}

}  // namespace kadapt
