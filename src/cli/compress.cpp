#include <fmt/core.h>

#include "cli/destinations.hpp"
#include "cli/json.hpp"
#include "cli/resume.hpp"
#include "cli/terminal.hpp"
#include "kadapt/io/atomic_file.hpp"

namespace kadapt::cli {

int compress(const Options& options) {
  const auto wanted = read_options<CompressionOptions>(options.model.recipe.settings, "compress");
  if (!options.output.save.empty() && same_file(options.output.save, options.load))
    throw UsageError("--save would overwrite the model, which compression cannot give back");
  check_destinations(options);
  ModelFile file = ModelFile::read(options.load);
  const auto model = load_model(file, options.load);
  const auto [small, error] = model->compressed(wanted);
  file.kind = "model";
  if (options.output.save.empty()) {
    note("nothing was saved; --save names the file");
  } else {
    file.holding(*small).write(options.output.save);
  }
  print(options.output.json
            ? to_text({{"original_size", model->size()},
                       {"size", small->size()},
                       {"change_db", decibels(error)}})
            : tabulate({{"centres", fmt::format("{}, from {}", small->size(), model->size())},
                        {"change", in_decibels(decibels(error)) +
                                       ", relative to the predictions at the old centres"}}));
  return 0;
}

}  // namespace kadapt::cli
