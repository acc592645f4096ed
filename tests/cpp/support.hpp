#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>

#include "kadapt/catalogue/filter.hpp"
#include "kadapt/core/random.hpp"
#include "kadapt/pipeline/score.hpp"

namespace kadapt::test {

using Complex64 = std::complex<float>;
using Complex128 = std::complex<double>;
using Reals = std::vector<double>;

template <Scalar T = double>
std::vector<T> normals(Index count, std::uint64_t seed, double scale = 1) {
  Random random(seed);
  std::vector<T> values(count);
  for (auto& part : as_real(Output<T>(values))) part = RealOf<T>(scale * random.normal());
  return values;
}

/// Unit variance, with one pole.
inline Reals coloured(Index count, std::uint64_t seed, double pole) {
  Reals u = normals(count, seed);
  for (Index t = 1; t < count; ++t) u[t] = pole * u[t - 1] + std::sqrt(1 - pole * pole) * u[t];
  return u;
}

/// Rows of inputs, and a target for each.
template <Scalar T = double>
struct Data {
  Index dim = 1;
  std::vector<T> x{};
  std::vector<T> y{};

  Index size() const { return std::ssize(y); }
  Rows<T> rows() const { return {x.data(), size(), dim}; }

  void add(Input<T> row, T target) {
    x.insert(x.end(), row.begin(), row.end());
    y.push_back(target);
  }
  Data part(Index first, Index count) const {
    return {dim,
            {x.begin() + first * dim, x.begin() + (first + count) * dim},
            {y.begin() + first, y.begin() + first + count}};
  }
  template <Scalar To>
  Data<To> as() const {
    Data<To> other{dim};
    for (const T value : x) other.x.emplace_back(value);
    for (const T value : y) other.y.emplace_back(value);
    return other;
  }
};

/// Windows of a signal, newest first, through `system`, plus noise.
template <Scalar T, class System>
Data<T> windows(const std::vector<T>& u, Index taps, const System& system, double noise = 0.01,
                std::uint64_t seed = 99) {
  Data<T> data{taps};
  const std::vector<T> added = normals<T>(std::ssize(u), seed, noise);
  std::vector<T> row(taps);
  for (std::size_t t = 0; t < u.size(); ++t) {
    std::shift_right(row.begin(), row.end(), 1);
    row[0] = u[t];
    data.add(row, T(system(row)) + added[t]);
  }
  return data;
}

/// Taps 0.5·(−0.7)ᵏ, turning in phase if they are complex.
inline constexpr auto kDecayingTaps = []<Scalar T>(const std::vector<T>& x) {
  T sum{};
  T tap = 0.5;
  for (const T value : x) {
    sum += tap * value;
    if constexpr (Complex<T>) {
      tap *= T(-0.5, 0.5);
    } else {
      tap *= T(-0.7);
    }
  }
  return sum;
};

inline constexpr auto kSineCosine = []<Scalar T>(const std::vector<T>& x) {
  if constexpr (Complex<T>) {
    return T(std::sin(x[0].real()), std::cos(x[0].imag()));
  } else {
    return std::sin(x[0]) * std::cos(x[1]);
  }
};

/// The problem that a filter of this family should solve.
template <Scalar T = double>
Data<T> problem_for(const Entry& entry, const std::vector<T>& u) {
  if (entry.family != Family::kernel) return windows(u, 8, kDecayingTaps);
  return windows(u, Complex<T> ? 1 : 2, kSineCosine);
}

template <Scalar T>
double mean_square(const std::vector<T>& a, const std::vector<T>& b, Index first = 0) {
  double total = 0;
  for (Index i = first; i < std::ssize(a); ++i) total += squared(Wide<T>(a[i]) - Wide<T>(b[i]));
  return total / double(std::ssize(a) - first);
}

/// Over the last `count` rows, against the target's variance there.
template <Scalar T>
double nmse_db(const std::vector<T>& y, const std::vector<T>& prediction, Index count) {
  const Index first = std::ssize(y) - count;
  Wide<T> mean{};
  for (Index i = first; i < std::ssize(y); ++i) mean += Wide<T>(y[i]) / double(count);
  return decibels(mean_square(y, prediction, first) /
                  mean_square(y, std::vector<T>(y.size(), T(mean)), first));
}

/// Infinite if the lengths differ, or a value is NaN.
template <class A, class B>
double largest_gap(const A& a, const B& b) {
  if (a.size() != b.size()) return kInfinity;
  double gap = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double next = std::abs(Complex128(a[i]) - Complex128(b[i]));
    gap = std::isnan(next) ? kInfinity : std::max(gap, next);
  }
  return gap;
}

template <Scalar T>
std::vector<T> run(std::string_view name, const Data<T>& data, const Settings& settings = {}) {
  return Filter<T>(name, data.dim, settings).run(data.rows(), data.y);
}

template <class Saved>
Saved reloaded(const Saved& saved) {
  Archive out;
  saved.save(out);
  const std::string bytes = out.take_bytes();
  Archive in(bytes);
  Saved copy = [&] {
    if constexpr (requires { Saved::load(in); }) {
      return Saved::load(in);
    } else {
      return Saved(in);
    }
  }();
  EXPECT_TRUE(in.exhausted());
  return copy;
}

/// Every number in a file, in order; a header is passed over.
inline Reals read_numbers(const std::filesystem::path& path) {
  Reals numbers;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    for (const std::string_view cell : split(line, ',')) {
      if (const auto number = parse_number(trim(cell))) numbers.push_back(*number);
    }
  }
  return numbers;
}

/// One of the optional recordings; empty if they are not there.
inline Reals recording(const std::string& name) {
  const char* folder = std::getenv("KADAPT_DATA");
  return read_numbers(
      std::filesystem::path(folder != nullptr ? folder : KADAPT_SOURCE_DIR "/../shared/data") /
      name);
}

inline std::string identifier(std::string_view name) {
  std::string text(name);
  std::ranges::replace(text, '-', '_');
  return text;
}

/// A test that runs once for each filter of the catalogue.
class EachFilter : public testing::TestWithParam<std::string> {
 protected:
  static const std::string& name() { return GetParam(); }
  static const Entry& entry() { return find_filter(name()); }
  static bool has(const std::string& option) {
    return Blueprint(name()).resolve({}).contains(option);
  }

  /// Defaults, but for a dictionary and a warm-up small enough to be quick.
  static Settings quick(Index budget = 48) {
    Settings settings{{"warmup", 128}};
    if (has("budget")) settings["budget"] = budget;
    return settings;
  }
};

inline auto filter_names(const std::function<bool(const Entry&)>& wanted = [](const Entry&) {
  return true;
}) {
  std::vector<std::string> names;
  for (const Entry& entry : catalogue()) {
    if (wanted(entry)) names.emplace_back(entry.about.name);
  }
  return testing::ValuesIn(names);
}

inline std::string name_of(const testing::TestParamInfo<std::string>& info) {
  return identifier(info.param);
}

}  // namespace kadapt::test
