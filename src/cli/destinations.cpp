#include "cli/destinations.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "cli/terminal.hpp"
#include "kadapt/io/atomic_file.hpp"

namespace kadapt::cli {

void check_destinations(const Options& options) {
  const OutputOptions& output = options.output;
  std::vector<std::pair<std::string, std::string>> taken;
  for (const std::string& path : options.data.paths) {
    for (const std::string& file : files_behind(path)) taken.emplace_back("the data", file);
  }
  const auto claim = [&](const std::string& flag, const std::string& path) {
    if (path.empty()) return;
    if (path == "-") {
      if (flag == "--out") return;
      throw UsageError(flag + " needs the name of a file");
    }
    for (const auto& [use, other] : taken) {
      if (same_file(path, other))
        throw UsageError(fmt::format("{} {} would overwrite {}", flag, path, use));
    }
    if (!std::filesystem::is_fifo(path)) const AtomicFile trial(path);
    taken.emplace_back("the file of " + flag, path);
  };
  claim("--save", output.save);  // which may well be the model that was loaded
  if (!options.load.empty()) taken.emplace_back("the model", options.load);
  claim("--out", output.out);
  claim("--report", output.report);
}

std::string answer_path(const Options& options) {
  const OutputOptions& output = options.output;
  return output.out.empty() && options.data.paths[0] == "-" && !output.json ? "-" : output.out;
}

void print_summary(const std::string& text, const std::string& answer_path) {
  answer_path == "-" ? void(std::fputs(text.c_str(), stderr)) : print(text);
}

}  // namespace kadapt::cli
