#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace kadapt {

/// An open file, or standard input for "-". Errors are DataError.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::string& name() const { return name_; }
  int descriptor() const { return descriptor_; }
  /// Known for a regular file only.
  std::optional<std::uint64_t> size() const { return size_; }

  /// Whether `read` would return within this many milliseconds.
  bool ready(int milliseconds) const;
  /// Returns 0 at the end.
  std::size_t read(std::span<char> bytes);
  void read_exactly(std::span<char> bytes, std::uint64_t offset) const;

  /// Throws DataError with the file's name in front.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string name_;
  int descriptor_;
  std::optional<std::uint64_t> size_;
};

}  // namespace kadapt
