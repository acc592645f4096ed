#include "kadapt/io/model_file.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <fstream>

#include "kadapt/core/errors.hpp"
#include "kadapt/io/atomic_file.hpp"

namespace kadapt {
namespace {

struct Preamble {
  std::array<char, 12> magic{'k', 'a', 'd', 'a', 'p', 't', ' ', 'm', 'o', 'd', 'e', 'l'};
  std::uint32_t version = ModelFile::kVersion;
  std::uint64_t length = 0;
  std::uint64_t checksum = 0;
};
static_assert(sizeof(Preamble) == 32);

/// FNV-1a, 64 bits.
std::uint64_t checksum(std::string_view bytes) {
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3U;
  return hash;
}

Preamble read_preamble(std::string_view start, std::uint64_t file_size) {
  Preamble preamble;
  const std::string_view magic(preamble.magic.data(), preamble.magic.size());
  if (start.empty() || !magic.starts_with(start.substr(0, magic.size()))) {
    throw DataError("not a kadapt model");
  }
  if (start.size() < sizeof preamble) throw DataError("the model is truncated");
  std::memcpy(&preamble, start.data(), sizeof preamble);
  if (preamble.version > ModelFile::kVersion) {
    throw DataError(fmt::format("the model has format version {}, newer than {}; upgrade kadapt",
                                preamble.version, ModelFile::kVersion));
  }
  const std::uint64_t present = file_size - sizeof preamble;
  if (present < preamble.length) {
    throw DataError(
        fmt::format("the model is truncated: it has {} of {} bytes", present, preamble.length));
  }
  if (preamble.version == 0 || present > preamble.length) throw DataError("the model is corrupted");
  return preamble;
}

void labels(Archive& archive, ModelFile& file) {
  archive("kind", file.kind);
  archive("scalar", file.scalar);
  archive("input names", file.inputs);
  archive("target name", file.target);
  archive("class names", file.classes);
  archive("state", file.state);
}

}  // namespace

std::string ModelFile::encode() const {
  Archive archive;
  labels(archive, const_cast<ModelFile&>(*this));  // an archive that writes changes nothing
  const std::string body = archive.take_bytes();
  const Preamble preamble{.length = body.size(), .checksum = checksum(body)};
  return std::string(reinterpret_cast<const char*>(&preamble), sizeof preamble) + body;
}

ModelFile ModelFile::decode(std::string_view bytes) {
  const Preamble preamble = read_preamble(bytes, bytes.size());
  bytes.remove_prefix(sizeof preamble);
  if (checksum(bytes) != preamble.checksum) {
    throw DataError("the model is corrupted: its checksum does not match");
  }
  ModelFile file;
  Archive archive(bytes);
  labels(archive, file);
  return file;
}

void ModelFile::write(const std::string& path) const {
  AtomicFile file(path);
  file.write(encode());
  file.commit(true);
}

ModelFile ModelFile::read(const std::string& path) {
  std::error_code failure;
  const std::uint64_t size = std::filesystem::file_size(path, failure);
  std::ifstream stream(path, std::ios::binary);
  if (failure || !stream) {
    throw DataError(fmt::format("cannot read {}: {}", path,
                                failure ? failure.message() : std::strerror(errno)));
  }
  const auto leading = [&](std::uint64_t count) {
    std::string bytes(std::min(count, size), '\0');
    stream.seekg(0).read(bytes.data(), std::ssize(bytes));
    return bytes;
  };
  try {
    read_preamble(leading(sizeof(Preamble)), size);  // before reading what may be any large file
    return decode(leading(size));
  } catch (const DataError& error) {
    throw DataError(fmt::format("{}: {}", path, error.what()));
  }
}

}  // namespace kadapt
