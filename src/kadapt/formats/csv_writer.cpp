#include <csv.h>

#include <charconv>

#include "kadapt/formats/table_writer.hpp"
#include "kadapt/io/atomic_file.hpp"

namespace kadapt {
namespace {

/// A name as a cell that no spreadsheet takes for a formula.
std::string text_cell(std::string name) {
  if (name.find_first_of("=+-@\t\r") == 0) name.insert(0, "'");
  if (name.find_first_of(",;\"\t\r\n") == std::string::npos) return name;
  std::string quoted(csv_write(nullptr, 0, name.data(), name.size()), '\0');
  csv_write(quoted.data(), quoted.size(), name.data(), name.size());
  return quoted;
}

class CsvWriter final : public TableWriter {
 public:
  CsvWriter(const std::string& path, const std::vector<std::string>& names, bool single)
      : file_(path), single_(single) {
    for (const std::string& name : names) text_ += text_cell(name) + ',';
    text_.back() = '\n';
    file_.write(text_);
  }

  void write(Rows<double> rows) override {
    constexpr Index kLongestCell = 25;
    text_.resize(std::max<std::size_t>(text_.size(), rows.count * rows.dim * kLongestCell));
    char* at = text_.data();
    for (Index i = 0; i < rows.count; ++i) {
      for (double value : rows[i]) {
        if (std::isnan(value)) value = kNaN;  // never "-nan"
        char* const end = at + kLongestCell;
        at = (single_ ? std::to_chars(at, end, float(value)) : std::to_chars(at, end, value)).ptr;
        *at++ = ',';
      }
      at[-1] = '\n';
    }
    file_.write({text_.data(), at});
  }

  void commit() override { file_.commit(); }

 private:
  AtomicFile file_;
  bool single_;
  std::string text_;
};

}  // namespace

std::unique_ptr<TableWriter> create_csv(const std::string& path,
                                        const std::vector<std::string>& names, bool single) {
  return std::make_unique<CsvWriter>(path, names, single);
}

}  // namespace kadapt
