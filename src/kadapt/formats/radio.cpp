// Raw samples from a radio, described by SigMF metadata or by the file's extension.

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "kadapt/core/errors.hpp"
#include "kadapt/core/settings.hpp"
#include "kadapt/formats/binary_table.hpp"
#include "kadapt/formats/readers.hpp"

namespace kadapt {
namespace {

/// "cf32_le", "ri16_be", "cu8": complex or real, the kind, the bits and the byte order.
BinaryLayout layout_of(const std::string& type, const std::string& path) {
  const double bits =
      type.size() < 3
          ? 0
          : parse_number(split(type, '_')[0].substr(std::min<std::size_t>(2, type.find('_'))))
                .value_or(0);
  if (!(bits == 8 || bits == 16 || bits == 32 || bits == 64) ||
      (type[0] != 'c' && type[0] != 'r')) {
    throw DataError(path + ": '" + type + "' is not a SigMF data type");
  }
  return {.kind = type[1],
          .bytes = Index(bits) / 8,
          .big_endian = type.ends_with("_be"),
          .complex = type[0] == 'c',
          .name = stem_of(path)};
}

std::unique_ptr<Table> open_samples(const std::string& path, BinaryLayout layout,
                                    std::uint64_t trailing_bytes = 0) {
  auto file = std::make_unique<InputFile>(path);
  const std::uint64_t frame =
      std::clamp<Index>(layout.columns, 1, 1 << 20) * layout.bytes * (layout.complex ? 2 : 1);
  const std::uint64_t size = file->size().value_or(0);
  const std::uint64_t bytes = size - std::min(size, layout.offset + trailing_bytes);
  if (bytes % frame != 0)
    file->fail("it does not hold a whole number of samples; it is truncated, or of another type");
  layout.rows = Index(bytes / frame);
  return open_binary(std::move(file), layout);
}

std::string with_extension(const std::string& path, const char* extension) {
  return std::filesystem::path(path).replace_extension(extension);
}

nlohmann::json read_metadata(const std::string& path) {
  const InputFile readable(path);
  return nlohmann::json::parse(std::ifstream(path));
}

std::string dataset_of(const nlohmann::json& global, const std::string& path) {
  if (!global.contains("core:dataset")) return with_extension(path, ".sigmf-data");
  return std::filesystem::path(path).replace_filename(
      std::filesystem::path(global["core:dataset"].get<std::string>()).filename());
}

}  // namespace

std::vector<std::string> sigmf_files(const std::string& path) try {
  const std::string metadata = with_extension(path, ".sigmf-meta");
  return {metadata, dataset_of(read_metadata(metadata).at("global"), metadata)};
} catch (const nlohmann::json::exception& error) {
  throw DataError(path + ": its SigMF metadata are not valid: " + error.what());
}

std::unique_ptr<Table> open_sigmf(const std::string& path) try {
  const std::vector<std::string> files = sigmf_files(path);
  const nlohmann::json metadata = read_metadata(files[0]);
  const nlohmann::json& global = metadata.at("global");
  BinaryLayout layout = layout_of(global.at("core:datatype"), path);
  layout.columns = global.value("core:num_channels", Index(1));
  if (global.contains("core:sample_rate")) layout.rate = global["core:sample_rate"].get<double>();
  bool first = true;
  for (const auto& capture : metadata.value("captures", nlohmann::json::array())) {
    const auto header = capture.value("core:header_bytes", std::uint32_t(0));
    if (!first && header > 0) throw DataError(path + ": headers between captures cannot be read");
    if (std::exchange(first, false)) layout.offset = header;
  }
  return open_samples(files[1], layout, global.value("core:trailing_bytes", std::uint32_t(0)));
} catch (const nlohmann::json::exception& error) {
  throw DataError(path + ": its SigMF metadata are not valid: " + error.what());
}

std::unique_ptr<Table> open_raw_iq(const std::string& path) {
  std::string type = extension_of(path).substr(1);
  if (type == "cfile") type = "cf32";
  if (type[1] == 's') type[1] = 'i';
  return open_samples(path, layout_of(type, path));
}

}  // namespace kadapt
