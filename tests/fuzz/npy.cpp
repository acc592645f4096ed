#include "reading.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace kadapt;
  const std::string path = test::file_of(bytes, size);
  test::read_through([&] { return open_npy(path); });
  test::read_through([&] { return open_npy_values(path).table; });
  return 0;
}
