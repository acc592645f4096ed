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

void hybrid(const Harness& harness) {
  const Problem<double> problem(10'000, 8);
  const Settings settings{{"reg", 0.01},  {"forget", 1},   {"sigma", 2},
                          {"balance", 1}, {"budget", 256}, {"landmarks", "first"}};
  harness.compare({"hybrid f64, 8 inputs, 256 features", kTextbook, 4, 1e-3},
                  run_of("hybrid", settings, problem),
                  [&] { return textbook::hybrid(problem, 0.01, 2, 256); });
}

void ald_krls(const Harness& harness) {
  const Problem<double> problem(8000, 8);
  const Settings settings{{"threshold", 0.1}, {"sigma", 2.75}, {"reg", 0}, {"budget", 1000}};
  // dlib adds a constant to its kernel, so the two agree only roughly.
  harness.compare({"ald-krls f64, 8 inputs, about 350 centres", "dlib", 10, 0.5},
                  run_of("ald-krls", settings, problem),
                  [&] { return dlib_krls(problem, 2.75, 0.1); });
}

template <Real T>
void long_filter(const Harness& harness) {
  // Different recursions agree once both have found the system.
  Problem<T> problem(400'000, 1);
  for (Index n = 0; n < problem.count(); ++n)
    problem.y[n] = problem.x[n] - (n < 4000 ? 0 : problem.x[n - 4000]);
  harness.compare(
      {fmt::format("fd-nlms {}, 4096 taps", kTypeName<T>), "textbook time-domain loop", 5, 1e-2},
      run_of("fd-nlms", {{"taps", 4096}}, problem),
      [&] { return textbook::nlms<T>(problem, 4096, 0.5, T(1e-6)); });
}

}  // namespace

void against_peers(const Harness& harness) {
  for (const Index dim : {8, 3, 17, 100}) klms<double>(harness, 8000, dim);
  klms<double>(harness, 1000, 8);
  klms<double>(harness, 70'000, 8);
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
  hybrid(harness);
  ald_krls(harness);
  long_filter<float>(harness);
  long_filter<double>(harness);
}

}  // namespace kadapt::bench
