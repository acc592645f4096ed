#include "kadapt/io/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <utility>

#include "kadapt/core/errors.hpp"

namespace kadapt {

namespace fs = std::filesystem;

AtomicFile::AtomicFile(const std::string& path) : name_(path) {
  struct stat existing {};
  const bool exists = path != "-" && stat(path.c_str(), &existing) == 0;
  if (path == "-" || path == "/dev/stdout") {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (exists && !S_ISREG(existing.st_mode)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (!exists || access(path.c_str(), W_OK) == 0) {
    destination_ = exists ? fs::canonical(path) : fs::path(path);  // a link keeps pointing there
    temporary_ =
        destination_.parent_path() / fmt::format(".kadapt-{:x}.tmp", std::random_device()());
    descriptor_ = open(temporary_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ >= 0 && exists) fchmod(descriptor_, existing.st_mode & 0777);
  }
  if (descriptor_ < 0) fail();
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EPIPE) {
      throw PipeClosed();
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void AtomicFile::commit(bool durable) {
  if (durable && !temporary_.empty() && fsync(descriptor_) != 0) fail();
  if (close(std::exchange(descriptor_, -1)) != 0) fail();
  if (!temporary_.empty() && rename(temporary_.c_str(), destination_.c_str()) != 0) fail();
  temporary_.clear();
}

void AtomicFile::fail() const {
  throw DataError(fmt::format("cannot write {}: {}", name_, std::strerror(errno)));
}

bool same_file(const std::string& first, const std::string& second) {
  std::error_code ignored;
  if (fs::exists(first, ignored)) {
    return fs::is_regular_file(first, ignored) && fs::equivalent(first, second, ignored);
  }
  return fs::weakly_canonical(fs::absolute(first), ignored) ==
         fs::weakly_canonical(fs::absolute(second), ignored);
}

}  // namespace kadapt
