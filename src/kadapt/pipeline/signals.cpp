#include "kadapt/pipeline/signals.hpp"

#include <algorithm>
#include <array>

#include "kadapt/core/errors.hpp"
#include "kadapt/core/random.hpp"

namespace kadapt {
namespace {

/// Runs a generator past its start-up transient.
Signal::Generator settled(Signal::Generator next) {
  std::array<double, 4> row{};
  for (int i = 0; i < 500; ++i) next(row);
  return next;
}

/// ds/dt = 0.2·s(t − 30) / (1 + s(t − 30)¹⁰) − 0.1·s, by Heun's method, sampled every 6.
Signal::Generator mackey_glass(double noise, std::uint64_t seed) {
  constexpr std::size_t kDelay = 120;
  constexpr double kStep = 30.0 / kDelay;
  Random random(seed);
  double s = 0.8 + 0.4 * random.uniform();
  const auto drive = [](double past) { return 0.2 * past / (1 + std::pow(past, 10)); };
  std::vector<double> drives(kDelay, drive(s));
  return settled([=, at = std::size_t(0)](Output<double> row) mutable {
    for (int step = 0; step < 24; ++step) {
      const double slope = drives[at] - 0.1 * s;
      drives[at] = drive(s);
      at = (at + 1) % kDelay;
      s += kStep / 2 * (slope + drives[at] - 0.1 * (s + kStep * slope));
    }
    row[0] = s + noise * random.normal();
  });
}

/// The first coordinate, with parameters 10, 28 and 8/3, by the midpoint rule, sampled every 0.05.
Signal::Generator lorenz(double noise, std::uint64_t seed) {
  using State = std::array<double, 3>;
  Random random(seed);
  State s{1 + random.uniform(), 1, 20};
  const auto step = [](const State& from, const State& at, double time) {
    return State{from[0] + time * 10 * (at[1] - at[0]),
                 from[1] + time * (at[0] * (28 - at[2]) - at[1]),
                 from[2] + time * (at[0] * at[1] - 8.0 / 3 * at[2])};
  };
  return settled([=](Output<double> row) mutable {
    for (int i = 0; i < 25; ++i) s = step(s, step(s, s, 0.001), 0.002);
    row[0] = s[0] + noise * random.normal();
  });
}

/// Symbols ±1 through z = uₙ + 0.5·uₙ₋₁ and r = z − 0.9·z². The target is the symbol two back.
Signal::Generator channel(double noise, std::uint64_t seed) {
  return settled(
      [=, random = Random(seed), u = std::array<double, 3>{}](Output<double> row) mutable {
        u = {random.uniform() < 0.5 ? -1.0 : 1.0, u[0], u[1]};
        const double z = u[0] + 0.5 * u[1];
        row[0] = z - 0.9 * z * z + noise * random.normal();
        row[1] = u[2];
      });
}

/// Noise with a pole at 0.9, through four taps and then tanh(s) + 0.2·s².
Signal::Generator wiener(double noise, std::uint64_t seed) {
  return settled(
      [=, random = Random(seed), u = std::array<double, 4>{}](Output<double> row) mutable {
        u = {0.9 * u[0] + std::sqrt(1 - 0.81) * random.normal(), u[0], u[1], u[2]};
        const double s = 2 * (0.8 * u[0] - 0.6 * u[1] + 0.4 * u[2] - 0.2 * u[3]);
        row[0] = u[0];
        row[1] = std::tanh(s) + 0.2 * s * s + noise * random.normal();
      });
}

/// Complex noise through Saleh's amplitude and phase curves, then a short echo.
Signal::Generator amplifier(double noise, std::uint64_t seed) {
  using Sample = std::complex<double>;
  return settled(
      [=, random = Random(seed), x = Sample(), last = Sample()](Output<double> row) mutable {
        const auto draw = [&] { return Sample{random.normal(), random.normal()}; };
        x = 0.6 * x + 0.25 * draw();
        const double power = squared(x);
        const Sample out = x * std::polar(2 / (1 + power), power / (1 + power));
        const Sample y = out + Sample(0.1, -0.05) * last + noise * std::sqrt(0.5) * draw();
        last = out;
        std::ranges::copy(std::array{x.real(), x.imag(), y.real(), y.imag()}, row.begin());
      });
}

}  // namespace

const std::vector<Signal>& signals() {
  static const std::vector<Signal> kSignals{
      {"mackey-glass", "Chaotic series with delay 30", {"y"}, 0, mackey_glass},
      {"lorenz", "First coordinate of the Lorenz attractor", {"y"}, 0, lorenz},
      {"channel", "Equalisation of a nonlinear channel; lags 0:4", {"x", "y"}, 0.1, channel},
      {"wiener", "Four taps and a saturation; lags 0:3", {"u", "y"}, 0.01, wiener},
      {"amplifier",
       "Complex power amplifier; lags 0:1",
       {"x_re", "x_im", "y_re", "y_im"},
       0.003,
       amplifier},
  };
  return kSignals;
}

const Signal& find_signal(std::string_view name) {
  return find_named(signals(), "signal", name, &Signal::name);
}

}  // namespace kadapt
