#include <cstring>

#include "kadapt/batch/spikeprop/network.hpp"
#include "kadapt/catalogue/batch_model.hpp"
#include "kadapt/io/model_file.hpp"
#include "kadapt/pipeline/any_model.hpp"

namespace kadapt {
namespace {

/// Makes the length and checksum right, so that a change reaches the records behind them.
void seal(std::string& bytes) {
  constexpr std::size_t kPreamble = 32;
  if (bytes.size() < kPreamble) return;
  const std::uint64_t length = bytes.size() - kPreamble;
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const unsigned char byte : std::string_view(bytes).substr(kPreamble))
    hash = (hash ^ byte) * 0x100000001B3U;
  std::memcpy(&bytes[16], &length, 8);
  std::memcpy(&bytes[24], &hash, 8);
}

/// Whatever opens must also be safe to use.
void use(const ModelFile& file) {
  constexpr Index kRows = 20;
  const auto values = [](Index count) {
    std::vector<double> all(count);
    for (Index i = 0; i < count; ++i) all[i] = std::sin(double(i * i));
    return all;
  };
  if (file.kind == "spikeprop") {
    file.restore(spikeprop::Network::load);
  } else if (file.kind == "batch") {
    const BatchModel model = file.restore(BatchModel::load);
    model.findings();
    model.predict({values(model.inputs()).data(), 1, model.inputs()});
  } else {
    const ScalarType type = ScalarType::named(file.scalar);
    const auto model = file.restore(
        [&](Archive& archive) { return AnyModel::load(type, archive, file.kind == "filter"); });
    const Index width = model->inputs() * type.parts();
    Answers answers;
    model->run({{values(kRows * width).data(), kRows, width}, values(kRows * type.parts())},
               answers, false);
  }
}

}  // namespace
}  // namespace kadapt

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  std::string bytes(data, data + size);
  if (size % 16 != 0) kadapt::seal(bytes);
  kadapt::use(kadapt::ModelFile::decode(bytes));
  return 0;
} catch (const kadapt::DataError&) {
  return 0;
} catch (const kadapt::UsageError&) {
  return 0;
}
