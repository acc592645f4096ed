#include "kadapt/formats/records.hpp"

#include <csv.h>

#include <algorithm>

#include "kadapt/core/limits.hpp"
#include "kadapt/formats/cells.hpp"

namespace kadapt {

RecordSplitter::RecordSplitter(char delimiter)
    : delimiter_(delimiter), parser_(std::make_unique<csv_parser>()) {
  csv_init(parser_.get(), CSV_REPALL_NL);
  csv_set_delim(parser_.get(), delimiter);
  csv_set_blk_size(parser_.get(), 1 << 16);
}

RecordSplitter::~RecordSplitter() { csv_free(parser_.get()); }

bool RecordSplitter::feed(std::string_view line) {
  if (!pending()) {
    if (comment_text(line).data() != nullptr || line.starts_with("```") || line == "\x1A")
      return false;
    cells_.clear();
  }
  std::string text(line);
  std::ranges::replace(text, '\r', ' ');
  if (delimiter_ == ' ') std::ranges::replace(text, '\t', ' ');
  text += '\n';
  pending_bytes_ += text.size();

  const auto take_cell = [](void* bytes, std::size_t size, void* context) {
    auto& self = *static_cast<RecordSplitter*>(context);
    const std::string_view cell = size == 0 ? "" : trim_cell({static_cast<char*>(bytes), size});
    const bool gap = self.delimiter_ == ' ' && cell.empty();
    if (!gap && std::ssize(self.cells_) <= limits::kColumns) self.cells_.emplace_back(cell);
  };
  const auto end_record = [](int /*terminator*/, void* context) {
    static_cast<RecordSplitter*>(context)->pending_bytes_ = 0;
  };
  csv_parse(parser_.get(), text.data(), text.size(), take_cell, end_record, this);
  if (!pending() && line == "\"\"") return true;  // how pandas writes a lone missing value
  return !pending() && !std::ranges::all_of(cells_, &std::string::empty);
}

std::string_view comment_text(std::string_view line) {
  const auto first = line.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  line.remove_prefix(first);
  if (line.starts_with("//")) return line.substr(2);
  // A spreadsheet's error values, such as #N/A and #DIV/0!, are cells.
  const auto word = line.substr(0, line.find_first_of(",;\t| "));
  if (word == "#N/A" || (word.size() > 4 && word.find_first_of("!?") == word.size() - 1)) return {};
  return line[0] == '#' || line[0] == '%' ? line.substr(1) : std::string_view();
}

}  // namespace kadapt
