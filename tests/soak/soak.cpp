// Long streams with the known hazards mixed in: memory, speed and error must all stay flat.

#include <fmt/core.h>
#include <sys/resource.h>

#include <ctime>

#include "../cpp/hazards.hpp"
#include "kadapt/core/parallel.hpp"
#include "kadapt/pipeline/model.hpp"

namespace kadapt::test {
namespace {

/// An episode is a hazard, then ordinary input whose last rows are scored.
constexpr Index kEpisode = 100'000;
constexpr Index kScored = 20'000;

struct Stretch {
  double error_db = 0;
  double seconds = 0;
  double megabytes = 0;
};

/// One episode of each hazard, with missing values among the ordinary rows.
Stretch run_stretch(Model<double>& model, bool nonlinear, Random& random) {
  std::vector<double> u(kEpisode);
  std::vector<double> y(kEpisode);
  std::vector<double> prediction(kEpisode);
  Stretch stretch;
  double error = 0;
  for (const auto& [name, event] : kEvents) {
    for (Index n = 0; n < kEpisode; ++n) {
      u[n] = n >= 10'000 && n < 50'000 ? event(n - 10'000, random) : random.normal();
      const double linear = n < 2 ? 0 : 0.8 * u[n] - 0.4 * u[n - 1] + 0.2 * u[n - 2];
      y[n] = n < 2 ? kNaN : (nonlinear ? std::tanh(linear) : linear) + 0.03 * random.normal();
    }
    u[60'000] = kNaN;
    const std::clock_t start = std::clock();
    model.run({as_column(Input<double>(u)), y, prediction}, true);
    stretch.seconds += double(std::clock() - start) / CLOCKS_PER_SEC;
    for (Index n = kEpisode - kScored; n < kEpisode; ++n) error += squared(y[n] - prediction[n]);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  stretch.megabytes = double(usage.ru_maxrss) / 1024;
  stretch.error_db = 10 * std::log10(error / double(kScored * std::ssize(kEvents)));
  return stretch;
}

bool soak(const std::string& filter, double samples, bool nonlinear) {
  Recipe recipe{filter};
  if (filter != "auto") recipe.lags.inputs = parse_input_lags(nonlinear ? "0:2" : "0:15");
  Model<double> model(recipe, 1, false);
  Random random(1);
  std::vector<Stretch> stretches(
      std::size_t(std::ceil(samples / double(kEpisode * std::ssize(kEvents)))));
  for (Stretch& stretch : stretches) stretch = run_stretch(model, nonlinear, random);

  const Stretch& first = stretches[0];
  const Stretch& last = stretches.back();
  // Times are noisy, so the best of a few stands for each end.
  const auto quickest = [](Input<Stretch> some) {
    return std::ranges::min(some, {}, &Stretch::seconds).seconds;
  };
  const double slowing =
      quickest(Input<Stretch>(stretches).last(4)) / quickest(Input<Stretch>(stretches).first(4));
  const double worst_db = std::ranges::max(stretches, {}, &Stretch::error_db).error_db;
  const bool flat = worst_db < first.error_db + 0.5 &&
                    last.megabytes < stretches[2].megabytes * 1.1 + 1 && slowing < 1.5;
  fmt::print(
      "{:9}{:.0e} samples: error {:.2f} dB, at worst {:.2f}, memory {:.1f} to {:.1f} MB, time "
      "×{:.2f}: "
      "{}\n",
      filter, samples, first.error_db, worst_db, stretches[2].megabytes, last.megabytes, slowing,
      flat ? "flat" : "NOT FLAT");
  return flat;
}

}  // namespace
}  // namespace kadapt::test

int main() {
  using kadapt::test::soak;
  kadapt::set_thread_count(1);
  bool flat = soak("nlms", 1e8, false);
  flat &= soak("rls", 1e8, false);
  flat &= soak("nys-klms", 1e7, true);
  flat &= soak("auto", 1e7, true);
  return flat ? 0 : 1;
}
