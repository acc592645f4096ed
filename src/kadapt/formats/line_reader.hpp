#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "kadapt/core/types.hpp"
#include "kadapt/formats/input_file.hpp"

namespace kadapt {

/// The lines of a UTF-8 text, ended by LF, CRLF or CR, in constant memory.
class LineReader {
 public:
  explicit LineReader(const std::string& path) : file_(path) {}

  const InputFile& file() const { return file_; }
  /// The number of the line last returned, from 1.
  Index line() const { return line_; }
  std::optional<double> progress() const;

  /// The next line, which lasts until the next call. None at the end, on an interrupt or, unless
  /// `wait`, if it has not arrived.
  std::optional<std::string_view> next(bool wait);

  /// Up to `most` of the lines that follow, as far as they are in memory, each with its end.
  void peek(Index most, std::vector<std::string_view>& lines) const;
  /// Passes over the first lines of `peek`.
  void skip(Input<std::string_view> lines);

  /// Until `rewind`, everything read is kept, so that it can be read again.
  void rewind();
  /// The bytes kept so far.
  std::size_t kept() const { return begin_; }

 private:
  bool fill(bool wait);

  InputFile file_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t searched_ = 0;  // past begin_, without finding a line's end
  std::uint64_t bytes_read_ = 0;
  Index line_ = 0;
  char terminator_ = 0;
  bool keeping_ = true;
  bool at_end_ = false;
};

}  // namespace kadapt
