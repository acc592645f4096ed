// NumPy's .npy format: a magic string, a version, and a Python dictionary that describes the rest.

#include <fmt/core.h>

#include <array>
#include <numeric>

#include "kadapt/core/settings.hpp"
#include "kadapt/formats/binary_table.hpp"
#include "kadapt/formats/readers.hpp"

namespace kadapt {
namespace {

/// The text of a key's value, from its first character to the end of the header.
std::string_view value_of(std::string_view header, std::string_view key, const InputFile& file) {
  const auto colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) file.fail(fmt::format("its header has no {}", key));
  return trim(header.substr(colon + 1));
}

void read_type(std::string_view text, BinaryLayout& layout, const InputFile& file) {
  const std::string_view type =
      text.substr(0, text.find_first_of("'\"", 1)).substr(text.empty() ? 0 : 1);
  const double bytes = type.size() < 3 ? 0 : parse_number(type.substr(2)).value_or(0);
  if (text.starts_with('[') || !(bytes >= 1 && bytes <= 16) ||
      std::string_view("fiubc").find(type[1]) == std::string_view::npos) {
    file.fail("only a plain array of numbers can be read");
  }
  layout.big_endian = type[0] == '>';
  layout.complex = type[1] == 'c';
  layout.kind = layout.complex ? 'f' : type[1] == 'b' ? 'u' : type[1];
  layout.bytes = Index(bytes) / (layout.complex ? 2 : 1);
}

/// Without the axes of size 1.
std::vector<Index> read_shape(std::string_view text, const InputFile& file) {
  std::vector<Index> sizes;
  double count = 1;
  if (!text.starts_with('(')) file.fail("its header has a bad shape");
  for (const std::string_view piece : split(text.substr(1, text.find(')') - 1), ',')) {
    if (trim(piece).empty()) continue;
    const double size = parse_number(trim(piece)).value_or(-1);
    count *= std::max(size, 1.0);
    if (!(size >= 0 && count < 1e15)) file.fail("its header has a bad shape");
    if (size != 1) sizes.push_back(Index(size));
  }
  return sizes;
}

std::pair<BinaryLayout, std::vector<Index>> read_header(const InputFile& file) {
  constexpr std::size_t kLongestHeader = 1 << 16;
  std::array<char, 12> start{};
  file.read_exactly(start, 0);
  if (!std::string_view(start.data(), start.size()).starts_with("\x93NUMPY"))
    file.fail("this is not a .npy file");
  if (start[6] < 1 || start[6] > 3) file.fail("its version of the .npy format is not known");
  const std::size_t header_at = start[6] == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t i = header_at; i-- > 8;)
    length = 256 * length + static_cast<unsigned char>(start[i]);
  if (length > kLongestHeader) file.fail("its header is too long");
  std::string header(length, '\0');
  file.read_exactly(header, header_at);

  BinaryLayout layout{.offset = header_at + length, .name = stem_of(file.name())};
  read_type(value_of(header, "descr", file), layout, file);
  layout.by_column = value_of(header, "fortran_order", file).starts_with("True");
  return {layout, read_shape(value_of(header, "shape", file), file)};
}

}  // namespace

std::unique_ptr<Table> open_npy(const std::string& path) {
  auto file = std::make_unique<InputFile>(path);
  auto [layout, shape] = read_header(*file);
  if (shape.size() > 2) file->fail("the array must have one or two dimensions");
  shape.resize(2, 1);
  layout.rows = shape[0];
  layout.columns = shape[1];
  if (layout.rows <= 16 && layout.columns > 4 * layout.rows && layout.columns > 32) {
    file->fail(fmt::format(
        "the array has {} rows of {} columns; a row is one sample, so save its transpose",
        layout.rows, layout.columns));
  }
  return open_binary(std::move(file), layout);
}

NpyValues open_npy_values(const std::string& path) {
  auto file = std::make_unique<InputFile>(path);
  auto [layout, shape] = read_header(*file);
  if (shape.empty()) shape = {1};
  layout.rows = std::reduce(shape.begin(), shape.end(), Index(1), std::multiplies());
  return {open_binary(std::move(file), layout), shape, layout.by_column};
}

}  // namespace kadapt
