#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kadapt/core/archive.hpp"
#include "kadapt/core/errors.hpp"

namespace kadapt {

/// A saved model. docs/formats.md describes the bytes.
struct ModelFile {
  static constexpr std::uint32_t kVersion = 1;

  /// The class whose state this is: "filter" for a `Filter`, "model" for a `Model`, and so on.
  std::string kind;
  /// "f32", "f64", "c64" or "c128".
  std::string scalar = "f64";
  /// The columns that it was trained on, if they had names.
  std::vector<std::string> inputs{};
  std::string target{};
  /// The names of classes 0, 1, …, for a classifier whose labels are not whole numbers.
  std::vector<std::string> classes{};
  /// The records of an `Archive`.
  std::string state{};

  template <class Saved>
  ModelFile& holding(const Saved& model) {
    Archive archive;
    model.save(archive);
    state = archive.take_bytes();
    return *this;
  }

  /// What `load(Archive&)` makes of the state, all of which it must read. Throws DataError.
  template <class Load>
  auto restore(const Load& load) const {
    try {
      Archive archive(state);
      auto restored = load(archive);
      Archive::require(archive.exhausted(), "its end");
      return restored;
    } catch (const UsageError& error) {
      throw DataError(std::string("the model is damaged: ") + error.what());
    }
  }

  std::string encode() const;
  /// Throws DataError for bytes that are not a whole, unchanged model of a known version.
  static ModelFile decode(std::string_view bytes);

  /// Replaces the file atomically.
  void write(const std::string& path) const;
  static ModelFile read(const std::string& path);
};

}  // namespace kadapt
