#pragma once

#include <fmt/core.h>

#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>

#include "kadapt/catalogue/filter.hpp"
#include "problem.hpp"

namespace kadapt::bench {

template <class Work>
double seconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The best time of each, taken in turns so that both see the same machine.
template <class First, class Second>
std::pair<double, double> race(const First& first, const Second& second) {
  constexpr double kPatience = 1.0;
  std::pair best{kInfinity, kInfinity};
  double spent = 0;
  for (int round = 0; round < 3 || (spent < kPatience && round < 100); ++round) {
    const double a = seconds(first);
    const double b = seconds(second);
    best = {std::min(best.first, a), std::min(best.second, b)};
    spent += a + b;
  }
  return best;
}

/// Prints results as tab-separated records, for bench/report.py.
class Harness {
 public:
  /// Runs only the cases whose kind and name, as in "race klms f64", start with `only`.
  explicit Harness(std::string only) : only_(std::move(only)) {}

  bool wants(const std::string& name) const { return name.starts_with(only_); }

  struct Case {
    std::string name;
    std::string peer;
    double target;
    /// The largest difference allowed between the second halves of the two outputs.
    double tolerance;
  };

  /// Times two functions that return predictions, and checks that they agree.
  template <class Ours, class Theirs>
  void compare(const Case& c, const Ours& ours, const Theirs& theirs) const {
    if (!wants("race " + c.name)) return;
    decltype(ours()) a;
    decltype(theirs()) b;
    const auto [our_time, their_time] = race([&] { a = ours(); }, [&] { b = theirs(); });
    for (std::size_t i = a.size() / 2; i < a.size(); ++i) {
      if (!(std::abs(a[i] - b[i]) <= c.tolerance)) {
        throw std::runtime_error(fmt::format("{} differs from {} by {} at row {}", c.name, c.peer,
                                             std::abs(a[i] - b[i]), i));
      }
    }
    const double unit = 1e9 / double(a.size());
    fmt::print("race\t{}\t{}\t{:.4g}\t{:.4g}\t{}\t{:.2f}\n", c.name, c.peer, our_time * unit,
               their_time * unit, c.target, their_time / our_time);
    std::fflush(stdout);
  }

 private:
  std::string only_;
};

/// A whole run of a new filter, as a function for `Harness::compare`.
template <Scalar T>
auto run_of(const std::string& name, const Settings& settings, const Problem<T>& problem) {
  return [=, &problem] {
    return Filter<T>(name, problem.dim, settings).run(problem.rows(), problem.y);
  };
}

template <Scalar T>
constexpr const char* kTypeName = Complex<T> ? (sizeof(T) == 8 ? "c64" : "c128")
                                             : (sizeof(T) == 4 ? "f32" : "f64");

void against_peers(const Harness& harness);
/// The cost of every filter, the rate of the hot loops, and the latency of `update`.
void alone(const Harness& harness);

}  // namespace kadapt::bench
