#pragma once

#include "kadapt/formats/input_file.hpp"
#include "kadapt/formats/table.hpp"

namespace kadapt {

/// A table of binary numbers, all of one type.
struct BinaryLayout {
  /// 'f' for floating point, 'i' for signed and 'u' for unsigned integers.
  char kind = 'f';
  Index bytes = 8;
  bool big_endian = false;
  /// Each value is then two numbers.
  bool complex = false;
  bool by_column = false;
  std::uint64_t offset = 0;
  Index rows = 0;
  Index columns = 1;
  /// The name of a lone column.
  std::string name{};
  std::optional<double> rate{};
};

/// Reads one number of the layout's type; null if the type is not known.
using Decoder = double (*)(const char*);
Decoder find_decoder(const BinaryLayout& layout);

/// Refuses a layout that the file is too short for.
std::unique_ptr<Table> open_binary(std::unique_ptr<InputFile> file, const BinaryLayout& layout);

/// A base for the tables that know their number of rows.
class CountedTable : public Table {
 public:
  CountedTable(std::string name, Index rows) : name_(std::move(name)), rows_(rows) {}

  Index read(Input<Index> wanted, Grid<double> rows) final {
    first_ = next_;
    rows.count = std::min(rows.count, rows_ - next_);
    if (rows.count > 0) next_ += fetch(first_, wanted, rows);
    return next_ - first_;
  }
  std::string place(Index row) const final {
    return name_ + ", sample " + std::to_string(first_ + row + 1);
  }
  std::optional<double> progress() const final {
    return double(next_) / double(std::max<Index>(rows_, 1));
  }

 protected:
  /// Returns how many rows it could fill.
  virtual Index fetch(Index first, Input<Index> wanted, Grid<double> rows) = 0;

  void add_column(const std::string& name, bool complex);
  /// Marks a time or index column, as in a text.
  void find_index_columns();

  std::string name_;
  Index rows_;

 private:
  Index first_ = 0;
  Index next_ = 0;
};

}  // namespace kadapt
