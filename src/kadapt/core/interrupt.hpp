#pragma once

#include <exception>
#include <functional>
#include <utility>

namespace kadapt {

struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

/// Says whether to stop. It may be called from any thread.
using InterruptCheck = std::function<bool()>;

/// While this lives, long jobs on its thread, and their parallel tasks, ask `check` whether to
/// stop. With no check they never do, which protects work that must not be left half done.
class InterruptScope {
 public:
  explicit InterruptScope(const InterruptCheck* check = nullptr)
      : outer_(std::exchange(innermost, check)) {}
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope() { innermost = outer_; }

  static const InterruptCheck* current() { return innermost; }

 private:
  static inline thread_local const InterruptCheck* innermost = nullptr;
  const InterruptCheck* outer_;
};

inline bool interrupt_requested() {
  const InterruptCheck* check = InterruptScope::current();
  return check != nullptr && (*check)();
}

inline void stop_if_interrupted() {
  if (interrupt_requested()) throw Interrupted();
}

}  // namespace kadapt
