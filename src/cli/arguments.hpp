#pragma once

namespace kadapt::cli {

/// Reads the arguments, runs the command that they name, and returns its exit status.
int run_command_line(int argc, char** argv);

}  // namespace kadapt::cli
