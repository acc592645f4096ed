#include "harness.hpp"
#include "kadapt/core/parallel.hpp"
#include "peers.hpp"

namespace kadapt::bench {
namespace {

constexpr const char* kTextbook = "textbook loop";

double width_for(Index dim) { return 0.7 * std::sqrt(double(dim)); }

template <Real T>
void klms(const Harness& harness, Index rows, Index dim) {
  const Problem<T> problem(rows, dim);
  const double sigma = width_for(dim);
  harness.compare({fmt::format("klms {}, {} inputs, {} rows", kTypeName<T>, dim, rows), kTextbook,
                   4, sizeof(T) == 4 ? 1e-3 : 1e-9},
                  run_of("klms", {{"step", 0.5}, {"sigma", sigma}, {"budget", rows}}, problem),
                  [&] { return textbook::klms<T>(problem, 0.5, T(sigma)); });
}

void threads(const Harness& harness) {
  const Problem<double> problem(30'000, 8);
  const auto run = run_of("klms", {{"step", 0.5}, {"sigma", 2}, {"budget", 30'000}}, problem);
  const auto run_on = [&](int count) {
    set_thread_count(count);
    return run();
  };
  harness.compare(
      {"klms f64, 8 inputs, 30000 rows, two threads", "one thread", 1.7, 0},
      [&] { return run_on(2); }, [&] { return run_on(1); });
}

void nystrom(const Harness& harness, Index dim, Index landmarks, double target) {
  const Problem<double> problem(20'000, dim);
  const double sigma = dim < 8 ? 0.6 : width_for(dim);
  const Settings settings{
      {"step", 0.5}, {"sigma", sigma}, {"budget", landmarks}, {"landmarks", "first"}};
  harness.compare({fmt::format("nys-klms f64, {} inputs, {} landmarks", dim, landmarks), kTextbook,
                   target, 1e-6},
                  run_of("nys-klms", settings, problem),
                  [&] { return textbook::nystrom_klms(problem, 0.5, sigma, landmarks); });
}

template <Real T>
void nlms(const Harness& harness, Index taps) {
  const Problem<T> problem(100'000, 1);
  const std::string name = fmt::format("nlms {}, {} taps", kTypeName<T>, taps);
  const auto ours = run_of("nlms", {{"step", 0.5}, {"eps", 1e-6}, {"taps", taps}}, problem);
  harness.compare({name, kTextbook, 2.5, 1e-3}, ours,
                  [&] { return textbook::nlms<T>(problem, taps, 0.5, T(1e-6)); });
  if constexpr (std::same_as<T, float>) {
    if (taps < 16) return;  // its running energy drifts too far to compare
    harness.compare({name, "liquid-dsp", 2, 2e-2}, ours,
                    [&] { return liquid_nlms(problem, taps, 0.5); });
  }
}

void complex_nlms(const Harness& harness) {
  const Problem<std::complex<float>> problem(50'000, 1);
  harness.compare({"nlms c64, 256 taps", "liquid-dsp", 20, 2e-2},
                  run_of("nlms", {{"step", 0.5}, {"eps", 1e-6}, {"taps", 256}}, problem),
                  [&] { return liquid_nlms(problem, 256, 0.5); });
}

void rls(const Harness& harness, Index dim, double target) {
  const Problem<double> problem(dim > 64 ? 3000 : 10'000, dim);
  const std::string name = fmt::format("rls f64, {} inputs", dim);
  const auto ours = run_of("rls", {{"forget", 0.999}, {"reg", 0.1}}, problem);
  harness.compare({name, kTextbook, target, 1e-8}, ours,
                  [&] { return textbook::rls(problem, 0.999, 0.1); });
  if (dim == 64) {
    harness.compare({name, "dlib", 2, 1e-6}, ours, [&] { return dlib_rls(problem, 0.999, 0.1); });
  }
}

}  // namespace

void against_peers(const Harness& harness) {
  for (const Index dim : {8, 3, 17, 100}) klms<double>(harness, 8000, dim);
  klms<double>(harness, 1000, 8);
  klms<float>(harness, 8000, 8);
  threads(harness);
  nystrom(harness, 8, 128, 4);
  nystrom(harness, 8, 256, 6);
  nystrom(harness, 17, 37, 2);
  nystrom(harness, 100, 1000, 6);
  for (const Index taps : {16, 256, 3, 17, 100}) nlms<float>(harness, taps);
  nlms<double>(harness, 256);
  complex_nlms(harness);
  rls(harness, 64, 3);
  rls(harness, 256, 4);
  for (const Index dim : {3, 17, 100}) rls(harness, dim, 2);
}

}  // namespace kadapt::bench
