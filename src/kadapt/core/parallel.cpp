#include "kadapt/core/parallel.hpp"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>

#include "kadapt/core/denormals.hpp"
#include "kadapt/core/errors.hpp"
#include "kadapt/core/limits.hpp"

namespace kadapt {
namespace {

std::atomic<int> requested_threads{0};
std::atomic<bool> in_forked_child{false};

// A forked child inherits OpenMP's record of worker threads but not the threads, and would wait
// for them for ever.
[[maybe_unused]] const int kForkHandler =
    pthread_atfork(nullptr, nullptr, [] { in_forked_child = true; });

}  // namespace

int thread_count() {
  if (in_forked_child || omp_in_parallel() != 0) return 1;
  const int requested = requested_threads;
  return requested > 0 ? requested : omp_get_max_threads();
}

void set_thread_count(int count) {
  if (count < 0) throw UsageError("the number of threads cannot be negative");
  require_within_limit("threads", count, limits::kThreads);
  requested_threads = count;
}

void detail::run_tasks(Index count, const void* context, void (*task)(const void*, Index)) {
  const int threads = count > 1 ? int(std::min<Index>(thread_count(), count)) : 1;
  if (threads == 1) {
    const FlushDenormals flush;
    for (Index i = 0; i < count; ++i) task(context, i);
    return;
  }
  std::exception_ptr failure;
  std::atomic<Index> failed_at{count};
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (Index i = 0; i < count; ++i) {
    if (i > failed_at) continue;
    try {
      const FlushDenormals flush;
      task(context, i);
    } catch (...) {
#pragma omp critical(kadapt_failure)
      if (i < failed_at) {
        failed_at = i;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace kadapt
