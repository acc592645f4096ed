#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kadapt/core/types.hpp"

namespace kadapt {

struct Column {
  enum class Kind {
    number,
    /// Numbers that only say when or where a row is.
    index,
    text,
  };
  std::string name;
  Kind kind = Kind::number;
};

/// What is known of a table before any row is read. A complex column is two, NAME_re and NAME_im.
struct Layout {
  std::vector<Column> columns{};
  /// Whether the names come from the file; otherwise they are made up.
  bool named = false;
  /// Samples per second, for audio and radio recordings.
  std::optional<double> rate{};
  bool audio = false;
  /// Whether rows arrive over time, through a pipe or a terminal.
  bool live = false;
  /// For two files side by side: the first column of the second.
  Index second_file = 0;
};

/// Rows of numbers, read in order. Errors are DataError, and name the file.
class Table {
 public:
  Table() = default;
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  virtual ~Table() = default;

  const Layout& layout() const { return layout_; }

  /// Fills leading rows with the `wanted` columns, which are the same in every call, and NaN for a
  /// missing value. Returns how many: 0 at the end, and fewer than asked rather than wait.
  virtual Index read(Input<Index> wanted, Grid<double> rows) = 0;

  /// From now on a text column is read as positions in `names`, to which new ones are added.
  virtual void read_as_names(Index /*column*/, std::vector<std::string>& /*names*/) {}

  /// Where a row of the latest read came from, as "data.csv, line 12".
  virtual std::string place(Index row) const = 0;
  /// The share that has been read, if that is known.
  virtual std::optional<double> progress() const = 0;
  /// Anything that the user should be told, once the end is reached.
  virtual std::string remark() const { return {}; }

 protected:
  Layout layout_;
};

/// How to read text, where the file alone would leave doubt.
struct TextOptions {
  /// 0 finds them from the text. A space stands for any run of blanks.
  char delimiter = 0;
  char decimal = 0;
  /// LIBSVM's format leaves zeros out, so a file need not show the indices that a model expects.
  Index first_feature = 1;
  Index features = 0;
};

/// Opens a file by its extension; "-" is text on standard input.
std::unique_ptr<Table> open_table(const std::string& path, const TextOptions& options = {});

/// Every file that `open_table` would read for this path.
std::vector<std::string> files_behind(const std::string& path);

/// Two files side by side. They must have the same sample rate, if they have one. The rows end with
/// the shorter, except that a first recording that ends early goes on as silence.
std::unique_ptr<Table> open_pair(const std::string& first, const std::string& second,
                                 const TextOptions& options = {});

std::string lower_case(std::string_view text);
/// In lower case, with its dot.
std::string extension_of(const std::string& path);

}  // namespace kadapt
