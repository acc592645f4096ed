#include <csv.h>

#include <charconv>

#include "kadapt/core/settings.hpp"
#include "kadapt/formats/table_writer.hpp"
#include "kadapt/io/atomic_file.hpp"

namespace kadapt {
namespace {

/// A name as a cell that no spreadsheet takes for a formula.
std::string text_cell(std::string name) {
  if (name.find_first_of("=+-@\t\r") == 0 && !parse_number(name)) name.insert(0, "'");
  if (name.find_first_of(",;\"\t\r\n") == std::string::npos) return name;
  std::string quoted(csv_write(nullptr, 0, name.data(), name.size()), '\0');
  csv_write(quoted.data(), quoted.size(), name.data(), name.size());
  return quoted;
}

class CsvWriter final : public TableWriter {
 public:
  CsvWriter(const std::string& path, const std::vector<std::string>& names, const CsvStyle& style)
      : file_(path), single_(style.single) {
    for (const std::string& name : style.first_column_names) {
      labels_.push_back(text_cell(name) + ',');
      longest_label_ = std::max(longest_label_, std::ssize(labels_.back()));
    }
    for (const std::string& name : names) text_ += text_cell(name) + ',';
    text_.back() = '\n';
    file_.write(text_);
  }

  void write(Rows<double> rows) override {
    constexpr Index kLongestCell = 25;
    text_.resize(std::max<std::size_t>(text_.size(),
                                       rows.count * (rows.dim * kLongestCell + longest_label_)));
    char* at = text_.data();
    for (Index i = 0; i < rows.count; ++i) {
      const bool labelled = !labels_.empty() && !std::isnan(rows[i][0]);
      if (labelled) at = std::ranges::copy(labels_.at(Index(rows[i][0])), at).out;
      for (double value : rows[i].subspan(labelled ? 1 : 0)) {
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
  std::vector<std::string> labels_;
  Index longest_label_ = 0;
  std::string text_;
};

}  // namespace

std::unique_ptr<TableWriter> create_csv(const std::string& path,
                                        const std::vector<std::string>& names,
                                        const CsvStyle& style) {
  return std::make_unique<CsvWriter>(path, names, style);
}

}  // namespace kadapt
