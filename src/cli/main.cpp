#include <fmt/core.h>

#include "cli/arguments.hpp"
#include "cli/interrupts.hpp"
#include "kadapt/core/errors.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/io/atomic_file.hpp"

int main(int argc, char** argv) {
  using namespace kadapt;
  const auto fail = [](int status, const char* message) {
    fmt::print(stderr, "kadapt: {}\n", message);
    return status;
  };
  try {
    cli::catch_signals();
    return cli::run_command_line(argc, argv);
  } catch (const PipeClosed&) {
    return 0;
  } catch (const Interrupted&) {
    return cli::interrupted_status();
  } catch (const UsageError& error) {
    return fail(2, error.what());
  } catch (const std::bad_alloc&) {
    return fail(1, "out of memory");
  } catch (const std::exception& error) {
    return fail(1, error.what());
  }
}
