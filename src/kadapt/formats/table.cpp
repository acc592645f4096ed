#include "kadapt/formats/table.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace kadapt {

std::unique_ptr<Table> open_table(const std::string& path, const TextOptions& options) {
  return open_text(path, options);
}

std::vector<std::string> files_behind(const std::string& path) {
  return {path == "-" ? "/dev/stdin" : path};
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = char(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

}  // namespace kadapt
