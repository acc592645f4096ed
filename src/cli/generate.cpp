#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/formats/table_writer.hpp"
#include "kadapt/pipeline/signals.hpp"

namespace kadapt::cli {

int generate(const Options& options) {
  if (options.name.empty()) {
    std::vector<std::vector<std::string>> rows;
    for (const Signal& signal : signals()) rows.push_back({signal.name, signal.title});
    print(tabulate(rows));
    return 0;
  }
  const Signal& signal = find_signal(options.name);
  const Signal::Generator next = signal.start(options.noise.value_or(signal.noise), options.seed);
  const auto writer =
      create_csv(options.output.out.empty() ? "-" : options.output.out, signal.columns);
  Matrix<double> block(1024, std::ssize(signal.columns));
  for (Index left = options.rows.value_or(5000); left > 0; left -= block.count()) {
    stop_if_interrupted();
    block.resize(std::min(left, block.count()), block.dim());
    for (Index i = 0; i < block.count(); ++i) next(block[i]);
    writer->write(block.grid());
  }
  writer->commit();
  return 0;
}

}  // namespace kadapt::cli
