#pragma once

#include "kadapt/formats/table.hpp"

/// One reader for each format; `open_table` picks among them.
namespace kadapt {

std::unique_ptr<Table> open_text(const std::string& path, const TextOptions& options);
std::unique_ptr<Table> open_audio(const std::string& path);
std::unique_ptr<Table> open_npy(const std::string& path);
/// Every value of an array in one column, in the order of the file.
struct NpyValues {
  std::unique_ptr<Table> table;
  std::vector<Index> shape;
  bool first_axis_fastest;
};
NpyValues open_npy_values(const std::string& path);
bool looks_like_libsvm(const std::string& path);
std::unique_ptr<Table> open_libsvm(const std::string& path, const TextOptions& options);
std::unique_ptr<Table> open_mat(const std::string& path);
std::unique_ptr<Table> open_raw_iq(const std::string& path);
/// From the path of either file of a recording.
std::unique_ptr<Table> open_sigmf(const std::string& path);
/// The metadata, then the samples.
std::vector<std::string> sigmf_files(const std::string& path);

/// The file's name, without its folder and extension.
std::string stem_of(const std::string& path);

}  // namespace kadapt
