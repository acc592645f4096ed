#include "kadapt/core/parallel.hpp"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <thread>

#include "kadapt/core/denormals.hpp"
#include "kadapt/core/errors.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/core/limits.hpp"

namespace kadapt {
namespace {

std::atomic<int> requested_threads{0};
std::atomic<bool> in_forked_child{false};

// A forked child inherits OpenMP's record of worker threads but not the threads, and would wait
// for them for ever.
[[maybe_unused]] const int kForkHandler =
    pthread_atfork(nullptr, nullptr, [] { in_forked_child = true; });

/// The caller's thread may be the only one that can learn of an interrupt, so it goes on asking.
void watch_until_done(const std::atomic<Index>& unfinished) {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  while (unfinished > 0 && !interrupt_requested()) {
    std::chrono::steady_clock::now() - start < 5ms ? std::this_thread::yield()
                                                   : std::this_thread::sleep_for(200us);
  }
}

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
  std::atomic<Index> unfinished{count};
  const InterruptCheck* const check = InterruptScope::current();
#pragma omp parallel num_threads(threads)
  {
    const FlushDenormals flush;
    const InterruptScope scope(check);
#pragma omp for schedule(dynamic) nowait
    for (Index i = 0; i < count; ++i) {
      try {
        if (i < failed_at) task(context, i);
      } catch (...) {
#pragma omp critical(kadapt_failure)
        if (i < failed_at) {
          failed_at = i;
          failure = std::current_exception();
        }
      }
      --unfinished;
    }
    if (check != nullptr && omp_get_thread_num() == 0) watch_until_done(unfinished);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace kadapt
