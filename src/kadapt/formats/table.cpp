#include "kadapt/formats/table.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "kadapt/core/errors.hpp"
#include "kadapt/formats/readers.hpp"

namespace kadapt {
namespace {

bool has_extension(const std::string& path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, extension_of(path)) > 0;
}

bool is_sigmf(const std::string& path) {
  return has_extension(path, {".sigmf-meta", ".sigmf-data"});
}

}  // namespace

std::unique_ptr<Table> open_table(const std::string& path, const TextOptions& options) {
  if (has_extension(path, {".wav", ".flac", ".aif", ".aiff", ".ogg", ".w64", ".rf64"}))
    return open_audio(path);
  if (has_extension(path, {".npy"})) return open_npy(path);
  if (has_extension(path, {".mat"})) return open_mat(path);
  if (has_extension(path, {".cf32", ".cf64", ".cfile", ".cs8", ".cs16", ".cu8"}))
    return open_raw_iq(path);
  if (is_sigmf(path)) return open_sigmf(path);
  if (has_extension(path, {".xlsx", ".xls", ".ods", ".npz", ".gz", ".zip", ".parquet", ".sigmf"})) {
    throw DataError(path + ": " + extension_of(path) +
                    " files are not read; unpack it, or save it as CSV");
  }
  if (has_extension(path, {".tif", ".tiff"}))
    throw DataError(path + ": images are for kadapt spikes");
  if (has_extension(path, {".libsvm", ".svm"}) ||
      (!has_extension(path, {".csv", ".tsv"}) && options.delimiter == 0 && looks_like_libsvm(path)))
    return open_libsvm(path, options);
  return open_text(path, options);
}

std::vector<std::string> files_behind(const std::string& path) {
  if (is_sigmf(path)) return sigmf_files(path);
  return {path == "-" ? "/dev/stdin" : path};
}

std::string stem_of(const std::string& path) { return std::filesystem::path(path).stem(); }

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = char(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

}  // namespace kadapt
