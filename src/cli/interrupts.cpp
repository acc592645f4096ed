#include "cli/interrupts.hpp"

#include <atomic>
#include <csignal>

#include "kadapt/core/interrupt.hpp"

namespace kadapt::cli {
namespace {

std::atomic<int> caught_signal{0};

}  // namespace

void catch_signals() {
  struct sigaction action {};
  action.sa_handler = [](int number) { caught_signal = number; };
  action.sa_flags = int(SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // These become errors of the write that caused them.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  static const InterruptCheck kCheck = [] { return caught_signal != 0; };
  static const InterruptScope kScope(&kCheck);
}

int interrupted_status() { return caught_signal == 0 ? 0 : 128 + caught_signal; }

}  // namespace kadapt::cli
