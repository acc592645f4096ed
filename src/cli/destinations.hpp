#pragma once

#include "cli/options.hpp"

namespace kadapt::cli {

/// Refuses, before any work is done, outputs that would overwrite an input or each other, or that
/// cannot be written.
void check_destinations(const Options& options);

/// Where the rows go, if anywhere. With nothing else asked for, a stream on standard input is
/// answered on standard output.
std::string answer_path(const Options& options);

/// On standard output, unless the rows went there.
void print_summary(const std::string& text, const std::string& answer_path);

}  // namespace kadapt::cli
