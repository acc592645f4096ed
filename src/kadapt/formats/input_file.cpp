#include "kadapt/formats/input_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "kadapt/core/errors.hpp"

namespace kadapt {

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat status {};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) fail(std::strerror(errno));
  if (S_ISREG(status.st_mode)) size_ = status.st_size;
}

InputFile::~InputFile() { close(descriptor_); }

bool InputFile::ready(int milliseconds) const {
  pollfd request{descriptor_, POLLIN, 0};
  return size_ || poll(&request, 1, milliseconds) > 0;
}

std::size_t InputFile::read(std::span<char> bytes) {
  for (;;) {
    const ssize_t count = ::read(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) return count;
    if (errno != EINTR) fail(std::strerror(errno));
  }
}

void InputFile::read_exactly(std::span<char> bytes, std::uint64_t offset) const {
  const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), off_t(offset));
  if (count < 0) fail(std::strerror(errno));
  if (count < std::ssize(bytes)) fail("the file is truncated");
}

void InputFile::fail(std::string_view cause) const {
  throw DataError(name_ + ": " + std::string(cause));
}

}  // namespace kadapt
