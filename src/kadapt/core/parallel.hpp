#pragma once

#include "kadapt/core/types.hpp"

namespace kadapt {

/// The most threads that one call uses. The default is the cores available, or OMP_NUM_THREADS.
int thread_count();
/// 0 restores the default.
void set_thread_count(int count);

namespace detail {
void run_tasks(Index count, const void* context, void (*task)(const void*, Index));
}

/// Calls `task(i)` for every i below `count`, across threads. If tasks throw, the exception of the
/// lowest i is rethrown. A call from inside a task runs on that task's thread.
template <class Task>
void parallel_for(Index count, const Task& task) {
  detail::run_tasks(count, &task,
                    [](const void* context, Index i) { (*static_cast<const Task*>(context))(i); });
}

}  // namespace kadapt
