#include "kadapt/formats/binary_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "kadapt/core/limits.hpp"
#include "kadapt/formats/index_columns.hpp"

namespace kadapt {
namespace {

template <class Number, bool kBigEndian>
double decode(const char* from) {
  std::array<char, sizeof(Number)> bytes{};
  kBigEndian ? std::reverse_copy(from, from + bytes.size(), bytes.begin())
             : std::copy_n(from, bytes.size(), bytes.begin());
  return double(std::bit_cast<Number>(bytes));
}

template <class... Numbers>
Decoder decoder_among(const BinaryLayout& layout) {
  Decoder found = nullptr;
  ((found = layout.bytes != sizeof(Numbers) ? found
            : layout.big_endian             ? decode<Numbers, true>
                                            : decode<Numbers, false>),
   ...);
  return found;
}

class BinaryTable final : public CountedTable {
 public:
  BinaryTable(std::unique_ptr<InputFile> file, const BinaryLayout& binary)
      : CountedTable(file->name(), binary.rows),
        file_(std::move(file)),
        binary_(binary),
        decode_(find_decoder(binary)) {
    if (decode_ == nullptr) file_->fail("its numbers are of a type that cannot be read");
    if (binary.columns < 1 || binary.columns > limits::kColumns) {
      file_->fail(fmt::format("{} columns are not within the limit of {}", binary.columns,
                              limits::kColumns));
    }
    const std::uint64_t size = file_->size().value_or(0);
    if (size < binary.offset ||
        (size - binary.offset) / (binary.columns * value_bytes()) < std::uint64_t(binary.rows)) {
      file_->fail(file_->size() ? "the file is truncated"
                                : "this format cannot be read from a pipe");
    }
    layout_.rate = binary.rate;
    for (Index j = 0; j < binary.columns; ++j) {
      add_column(binary.columns == 1 && !binary.name.empty() ? binary.name : std::to_string(j + 1),
                 binary.complex);
    }
    if (!binary.complex) find_index_columns();
  }

 private:
  Index parts() const { return binary_.complex ? 2 : 1; }
  Index value_bytes() const { return parts() * binary_.bytes; }

  Index fetch(Index first, Input<Index> wanted, Grid<double> rows) override {
    constexpr Index kMostBytes = 1 << 22;
    const Index stride = value_bytes() * (binary_.by_column ? 1 : binary_.columns);
    rows.count = std::clamp<Index>(kMostBytes / stride, 1, rows.count);
    buffer_.resize(rows.count * stride);
    if (!binary_.by_column) file_->read_exactly(buffer_, binary_.offset + first * stride);
    for (Index j = 0; j < rows.dim; ++j) {
      if (binary_.by_column)
        file_->read_exactly(buffer_,
                            binary_.offset + (wanted[j] / parts() * rows_ + first) * stride);
      const char* from =
          buffer_.data() + (binary_.by_column ? wanted[j] % parts() : wanted[j]) * binary_.bytes;
      for (Index i = 0; i < rows.count; ++i) rows[i][j] = decode_(from + i * stride);
    }
    return rows.count;
  }

  std::unique_ptr<InputFile> file_;
  BinaryLayout binary_;
  Decoder decode_;
  std::vector<char> buffer_;
};

}  // namespace

Decoder find_decoder(const BinaryLayout& layout) {
  if (layout.kind == 'f') return decoder_among<float, double>(layout);
  if (layout.kind == 'i')
    return decoder_among<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(layout);
  if (layout.kind == 'u')
    return decoder_among<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(layout);
  return nullptr;
}

std::unique_ptr<Table> open_binary(std::unique_ptr<InputFile> file, const BinaryLayout& layout) {
  return std::make_unique<BinaryTable>(std::move(file), layout);
}

void CountedTable::add_column(const std::string& name, bool complex) {
  layout_.columns.push_back({complex ? name + "_re" : name});
  if (complex) layout_.columns.push_back({name + "_im"});
}

void CountedTable::find_index_columns() {
  std::vector<double> values(std::min<Index>(rows_, 64));
  const Index count = layout_.named ? std::ssize(layout_.columns) : 1;
  for (Index j = 0; j < count && layout_.columns.size() > 1 && !values.empty(); ++j) {
    Column& column = layout_.columns[j];
    const Index fetched = fetch(0, {&j, 1}, as_column(Output<double>(values)));
    if (is_index_column(column.name, Input<double>(values).first(fetched), j == 0))
      column.kind = Column::Kind::index;
  }
}

}  // namespace kadapt
