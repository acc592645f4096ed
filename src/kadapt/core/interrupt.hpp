#pragma once

#include <atomic>
#include <exception>

namespace kadapt {

struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

/// Long jobs ask this function whether to stop. It may be called from any thread.
inline std::atomic<bool (*)()> interrupt_check{nullptr};

inline bool interrupt_requested() {
  const auto check = interrupt_check.load(std::memory_order_relaxed);
  return check != nullptr && check();
}

inline void stop_if_interrupted() {
  if (interrupt_requested()) throw Interrupted();
}

}  // namespace kadapt
