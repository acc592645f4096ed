#pragma once

#include "kadapt/formats/line_reader.hpp"
#include "kadapt/formats/table.hpp"

namespace kadapt {

/// How a text lays out its table.
struct Dialect {
  struct Field {
    Column column;
    bool complex = false;
  };

  char delimiter = ',';
  /// 0 if no cell has yet shown it.
  char decimal = 0;
  std::vector<Field> fields{};
  /// Empty if there is none.
  std::vector<std::string> header{};
  Index first_data_line = 1;
};

/// Works that out from the first lines, and rewinds the reader. On a live stream it waits for one
/// row of numbers and no more.
Dialect find_dialect(LineReader& reader, const TextOptions& options);

}  // namespace kadapt
