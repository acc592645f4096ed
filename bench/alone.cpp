#include <algorithm>

#include "harness.hpp"
#include "kadapt/catalogue/catalogue.hpp"
#include "peers.hpp"

namespace kadapt::bench {
namespace {

/// Nanoseconds a row, once the filter is full. `size` is its taps, or its budget of centres.
template <Scalar T>
double cost(const Entry& entry, Index size) {
  constexpr Index kRows = 2048;
  const bool kernel = entry.family == Family::kernel;
  const std::vector<Field> fields = Blueprint(entry.about.name).fields();
  Settings settings{{"warmup", 256}, {"taps", kernel ? 8 : size}};
  for (const char* key : {"budget", "features"}) {
    if (std::ranges::count(fields, key, &Field::name) > 0) settings[key] = size;
  }
  const Problem<T> problem(5 * kRows, 1);
  Filter<T> filter(entry.about.name, 1, settings);
  double best = kInfinity;
  for (Index first = 0; first < problem.count(); first += kRows) {
    const double time = seconds([&] {
      filter.run(problem.rows().rows(first, kRows), Input<T>(problem.y).subspan(first, kRows));
    });
    if (first >= 2 * kRows) best = std::min(best, time);
  }
  return 1e9 * best / kRows;
}

void latency(const char* name, const char* size, const Settings& settings) {
  const Problem<double> problem(50'000, 1);
  Filter<double> filter(name, 1, settings);
  filter.run(problem.rows().rows(0, 5000), Input<double>(problem.y).first(5000));
  std::vector<double> times(problem.count());
  for (Index n = 0; n < problem.count(); ++n)
    times[n] = 1e9 * seconds([&] { filter.update(problem.rows()[n], problem.y[n]); });
  std::ranges::sort(times);
  fmt::print("latency\t{}, {}\t{:.0f}\t{:.0f}\n", name, size, times[times.size() / 2],
             times[times.size() * 999 / 1000]);
}

template <class Work>
double best_seconds(const Work& work) {
  return race(work, [] {}).first;
}

/// `operations` are the additions and multiplications that a row needs, on average.
void rate(const char* title, const char* name, const Settings& settings, Index rows, Index dim,
          double operations) {
  const Problem<double> problem(rows, dim);
  fmt::print("rate\t{}\t{:.4g}\n", title,
             operations * double(rows) / best_seconds(run_of(name, settings, problem)));
}

void rates() {
  constexpr double kExponential = 20;  // with its scaling, and its term of the sum
  constexpr double kSize = 256;
  const Settings nystrom{{"step", 0.5}, {"sigma", 2}, {"budget", kSize}, {"landmarks", "first"}};
  rate("klms, 8 inputs, 8000 rows", "klms", {{"step", 0.5}, {"sigma", 2}, {"budget", 8000}}, 8000,
       8, 4000 * (3 * 8 + kExponential));
  rate("nys-klms, 8 inputs, 256 landmarks", "nys-klms", nystrom, 50'000, 8,
       kSize * (kSize + 3 * 8 + kExponential + 2));
  rate("rls, 256 inputs", "rls", {{"forget", 0.999}, {"reg", 0.1}}, 5000, 256,
       kSize * (3 * kSize + 4));
  rate("nlms, 1024 taps", "nlms", {{"eps", 1e-6}, {"taps", 1024}}, 100'000, 1, 4 * 1024);
}

}  // namespace

void alone(const Harness& harness) {
  if (harness.wants("peak"))
    fmt::print("peak\t{:.4g}\n", saturate_core() / best_seconds(saturate_core));
  if (harness.wants("rate")) rates();
  for (const Entry& entry : catalogue()) {
    if (!harness.wants(fmt::format("cost {}", entry.about.name))) continue;
    const bool kernel = entry.family == Family::kernel;
    const Index large = kernel ? 250 : 256;
    fmt::print("cost\t{}\t{:.0f}\t{:.0f}\t{:.0f}\t{:.0f}\n", entry.about.name,
               cost<double>(entry, kernel ? 37 : 16), cost<double>(entry, large),
               cost<float>(entry, large), cost<std::complex<double>>(entry, large));
  }
  if (!harness.wants("latency")) return;
  latency("nlms", "256 taps", {{"taps", 256}});
  latency("rls", "32 taps", {{"taps", 32}});
  latency("fd-nlms", "4096 taps", {{"taps", 4096}});
  for (const char* name : {"klms", "nys-klms", "hybrid", "krls-t"})
    latency(name, "8 taps, 128 centres", {{"taps", 8}, {"budget", 128}});
}

}  // namespace kadapt::bench
