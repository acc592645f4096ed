#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kadapt/core/types.hpp"

namespace kadapt {

/// Writes rows of numbers. Nothing replaces an existing file until `commit`.
class TableWriter {
 public:
  TableWriter() = default;
  TableWriter(const TableWriter&) = delete;
  TableWriter& operator=(const TableWriter&) = delete;
  virtual ~TableWriter() = default;

  /// On a pipe, the rows have left by the time that this returns.
  virtual void write(Rows<double> rows) = 0;
  virtual void commit() = 0;
};

struct CsvStyle {
  /// Whether the values are floats.
  bool single = false;
  /// If there are any, the first column holds positions among them.
  std::vector<std::string> first_column_names{};
};

/// CSV with a header, in the fewest digits that read back exactly.
std::unique_ptr<TableWriter> create_csv(const std::string& path,
                                        const std::vector<std::string>& names,
                                        const CsvStyle& style = {});

/// 32-bit floating-point WAV or, by its extension, 24-bit FLAC. A missing value is silence.
std::unique_ptr<TableWriter> create_audio(const std::string& path, int channels, double rate);

}  // namespace kadapt
