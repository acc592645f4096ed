// Usage: kadapt_bench [race | cost | rate | peak | latency, and the start of a case's name]

#include "harness.hpp"
#include "kadapt/core/parallel.hpp"

int main(int argc, char** argv) try {
  kadapt::set_thread_count(1);
  const kadapt::bench::Harness harness(argc > 1 ? argv[1] : "");
  kadapt::bench::against_peers(harness);
  kadapt::bench::alone(harness);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
