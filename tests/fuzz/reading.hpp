#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

#include "kadapt/core/errors.hpp"
#include "kadapt/formats/readers.hpp"
#include "kadapt/formats/selection.hpp"

namespace kadapt::test {

/// The path of a file in memory that holds these bytes until the next call.
inline std::string file_of(const std::uint8_t* bytes, std::size_t size) {
  static const int kFile = memfd_create("input", 0);
  if (ftruncate(kFile, 0) != 0 || pwrite(kFile, bytes, size, 0) != Index(size)) std::abort();
  return "/proc/self/fd/" + std::to_string(kFile);
}

/// Reads a table as the command would. Only the two errors that name a cause are allowed.
template <class Open>
void read_through(const Open& open) try {
  const std::unique_ptr<Table> table = open();
  const Selection selection = select_columns(table->layout(), "", std::nullopt);
  std::vector<Index> wanted{selection.target->real};
  for (const Variable& input : selection.inputs)
    wanted.push_back(std::max(input.real, input.imaginary));
  std::vector<double> cells(7 * wanted.size());
  while (const Index rows = table->read(wanted, {cells.data(), 7, std::ssize(wanted)}))
    table->place(rows - 1);
} catch (const DataError&) {
  return;
} catch (const UsageError&) {
  return;
}

}  // namespace kadapt::test
