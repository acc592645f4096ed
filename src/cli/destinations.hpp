#pragma once

#include "cli/options.hpp"

namespace kadapt::cli {

/// Refuses, before any work is done, outputs that would overwrite an input or each other, or that
/// cannot be written.
void check_destinations(const Options& options);

}  // namespace kadapt::cli
