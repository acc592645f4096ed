#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kadapt {

/// Thrown on writing to a pipe that nobody reads any more.
struct PipeClosed : std::exception {};

/// An output that replaces its destination only on `commit`, so a failure leaves the old file as it
/// was. "-" is standard output; it, pipes and devices are written directly. Errors are DataError.
class AtomicFile {
 public:
  explicit AtomicFile(const std::string& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  int descriptor() const { return descriptor_; }
  /// Unbuffered.
  void write(std::string_view bytes);
  /// With `durable`, the bytes reach the disk before the name does.
  void commit(bool durable = false);

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  std::filesystem::path destination_;
  std::string temporary_;
  int descriptor_ = -1;
};

/// Whether two paths lead to the same regular file, or would once it exists.
bool same_file(const std::string& first, const std::string& second);

}  // namespace kadapt
