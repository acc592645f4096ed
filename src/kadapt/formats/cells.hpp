#pragma once

#include <complex>
#include <string_view>

namespace kadapt {

/// What one cell of text holds.
struct Cell {
  enum class Kind {
    /// Empty, or NA, NaN and the like.
    missing,
    number,
    complex,
    /// A number that the decimal mark would settle, such as 1,234.
    ambiguous,
    /// A date or a time of day.
    moment,
    text,
  };
  Kind kind = Kind::text;
  std::complex<double> value{};
  /// The decimal mark that the cell proves, or 0.
  char decimal = 0;

  bool numeric() const {
    return kind == Kind::number || kind == Kind::complex || kind == Kind::ambiguous;
  }
};

/// Without the blanks around it, non-breaking ones included.
std::string_view trim_cell(std::string_view text);

/// Reads numbers as spreadsheets, MATLAB and NumPy write them. `decimal` is '.', ',' or, if the
/// file has not yet shown which, 0.
Cell parse_cell(std::string_view text, char decimal);

}  // namespace kadapt
