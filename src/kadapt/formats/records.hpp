#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace kadapt {

/// Splits lines into cells, by the rules of CSV. A quoted cell may run over several lines.
class RecordSplitter {
 public:
  /// A space stands for any run of blanks.
  explicit RecordSplitter(char delimiter);
  RecordSplitter(const RecordSplitter&) = delete;
  RecordSplitter& operator=(const RecordSplitter&) = delete;
  ~RecordSplitter();

  /// Returns whether the line completes a record. Comments and rows of empty cells do not.
  bool feed(std::string_view line);
  /// Whether a quote is open.
  bool pending() const { return pending_bytes_ > 0; }
  std::size_t pending_bytes() const { return pending_bytes_; }
  /// Trimmed; a record past the limit on columns is cut just after it.
  const std::vector<std::string>& cells() const { return cells_; }

 private:
  char delimiter_;
  std::unique_ptr<csv_parser> parser_;
  std::vector<std::string> cells_;
  std::size_t pending_bytes_ = 0;
};

/// The text of a comment, or an empty view with no data for any other line.
std::string_view comment_text(std::string_view line);

}  // namespace kadapt
