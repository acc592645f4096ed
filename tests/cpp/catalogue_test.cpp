// What must hold for every filter. A new entry in the catalogue is tested here with no further
// work.

#include <rapidcheck.h>

#include "kadapt/core/parallel.hpp"
#include "support.hpp"

namespace kadapt::test {
namespace {

class Catalogue : public EachFilter {
 protected:
  template <Scalar T = double>
  static Data<T> problem(Index rows) {
    return problem_for<T>(entry(), normals<T>(rows, 1));
  }
};
class Supervised : public Catalogue {};
class Budgeted : public Catalogue {};
class LinearRule : public Catalogue {};

TEST_P(Supervised, LearnsItsKindOfProblemWithDefaults) {
  Settings settings;
  if (has("budget")) settings = quick(200);
  const auto real = problem(2000);
  EXPECT_LT(nmse_db(real.y, run(name(), real, settings), 500), -10);
  const auto complex = problem<Complex128>(2000);
  EXPECT_LT(nmse_db(complex.y, run(name(), complex, settings), 500), -10);
}

TEST_P(Supervised, SinglePrecisionDoesAsWellAsDouble) {
  const auto compare = [&]<Scalar Narrow>(Narrow) {
    const auto data = problem<Wide<Narrow>>(800);
    const auto narrow = data.template as<Narrow>();
    EXPECT_NEAR(nmse_db(narrow.y, run(name(), narrow, quick()), 400),
                nmse_db(data.y, run(name(), data, quick()), 400), 1.5);
  };
  compare(float());
  compare(Complex64());
}

TEST_P(Catalogue, AnyCutIntoCallsSavesAndLoadsGivesTheSameResult) {
  const auto data = problem(400);
  const Reals whole = run(name(), data, quick(24));
  Random random(7);
  Filter<double> filter(name(), data.dim, quick(24));
  Reals pieces;
  while (std::ssize(pieces) < data.size()) {
    const Index count =
        std::min(random.below(3) == 0 ? 1 : random.below(40), data.size() - std::ssize(pieces));
    const auto piece = data.part(std::ssize(pieces), count);
    if (count == 1) {
      pieces.push_back(filter.update(piece.x, piece.y[0]));
    } else {
      std::ranges::copy(filter.run(piece.rows(), piece.y), std::back_inserter(pieces));
    }
    filter = reloaded(filter);
  }
  EXPECT_LE(largest_gap(pieces, whole), 1e-7);
}

TEST_P(Catalogue, UpdateReturnsWhatPredictGave) {
  const auto data = problem<Complex128>(300);
  Filter<Complex128> filter(name(), data.dim, quick(24));
  for (Index i = 0; i < data.size(); ++i) {
    const Complex128 before = filter.predict(data.rows()[i]);
    ASSERT_LE(std::abs(filter.update(data.rows()[i], data.y[i]) - before), 1e-7) << i;
  }
}

TEST_P(Catalogue, NoPredictionDependsOnItsTargetOrOnLaterRows) {
  const auto data = problem(300);
  const Reals original = run(name(), data, quick(24));
  for (const Index from : {5, 31, 100, 250}) {
    auto changed = data;
    const auto other = problem_for(entry(), normals(300, 2, 1.3));
    std::copy(other.y.begin() + from, other.y.end(), changed.y.begin() + from);
    std::copy(other.x.begin() + (from + 1) * data.dim, other.x.end(),
              changed.x.begin() + (from + 1) * data.dim);
    const Reals later = run(name(), changed, quick(24));
    EXPECT_LE(
        largest_gap(Input<double>(later).first(from + 1), Input<double>(original).first(from + 1)),
        1e-12)
        << from;
  }
}

TEST_P(Catalogue, ResetStartsAfresh) {
  const auto data = problem(200);
  Filter<double> filter(name(), data.dim, quick());
  const Reals first = filter.run(data.rows(), data.y);
  filter.reset();
  EXPECT_EQ(filter.run(data.rows(), data.y), first);
}

TEST_P(Catalogue, TapsAreTheRowsOfADelayLine) {
  const Reals u = normals(900, 1);
  const auto data = problem_for(entry(), u);
  Settings settings = quick(24);
  settings["taps"] = data.dim;
  EXPECT_LE(largest_gap(run(name(), Data<>{1, u, data.y}, settings), run(name(), data, quick(24))),
            1e-7);
}

TEST_P(Catalogue, WeightsCanBeReadAndSet) {
  const auto data = problem(200);
  Filter<double> filter(name(), data.dim, quick(16));
  filter.run(data.rows(), data.y);
  const Reals before = filter.predict(data.rows());
  Reals weights = filter.weights();
  filter.set_weights(Reals(weights.size()));
  const Reals offset = filter.predict(data.rows());
  for (double& weight : weights) weight *= 2;
  filter.set_weights(weights);
  const Reals doubled = filter.predict(data.rows());
  for (Index i = 1; i < data.size(); ++i)
    ASSERT_NEAR(doubled[i] - offset[i], 2 * (before[i] - offset[i]), 1e-6);
  EXPECT_THROW(filter.set_weights(Reals(weights.size() + 1)), UsageError);
}

/// Some other allowed values of an option.
std::vector<Value> alternatives(const Field& field, const Value& current) {
  if (field.kind == Field::Kind::choice) return {field.choices.begin(), field.choices.end()};
  if (field.kind == Field::Kind::text) return {"fourier"};
  std::vector<Value> values;
  for (const auto& [factor, offset] :
       {std::pair{0.5, 0.0}, {0.0, 0.02}, {0.0, 2.0}, {0.0, 1.0}, {30.0, 0.0}}) {
    Reals numbers = *current.numbers();
    for (double& number : numbers) number = (std::isinf(number) ? 1 : number) * factor + offset;
    values.emplace_back(numbers);
  }
  return values;
}

TEST_P(Catalogue, EveryOptionHasAnEffect) {
  const auto data = problem<Complex128>(300);
  Filter<Complex128> plain(name(), data.dim, quick(12));
  plain.run(data.rows(), data.y);
  const Blueprint blueprint(name());
  for (const Field& field : blueprint.fields()) {
    if (field.name == "taps" || field.name == "warmup" || field.name == "loss") continue;
    Settings base = plain.settings();
    if (field.name == "degree" || field.name == "offset") {
      base["kernel"] = "poly";
      base["sigma"] = 6;
    }
    if (base.contains("bits")) base["bits"] = 3;
    if (base.contains("landmarks")) base["landmarks"] = field.name == "seed" ? "uniform" : "online";
    const auto original = run(name(), data, base);
    const auto changes = [&](const Value& value) {
      Settings settings = base;
      settings[field.name] = value;
      try {
        return largest_gap(run(name(), data, settings), original) > 1e-9;
      } catch (const UsageError&) {
        return false;
      }
    };
    EXPECT_TRUE(std::ranges::any_of(alternatives(field, base[field.name]), changes)) << field.name;
  }
}

TEST_P(Catalogue, BadValuesAreRefusedByName) {
  const Blueprint blueprint(name());
  for (const Field& field : blueprint.fields()) {
    std::vector<Value> bad{"nonsense", "nan", ""};
    if (std::isfinite(field.range.low)) bad.emplace_back(field.range.low - 1);
    if (std::isfinite(field.range.high)) bad.emplace_back(2 * field.range.high + 1);
    if (field.kind == Field::Kind::integer) bad.emplace_back(2.5);
    for (const Value& value : bad) {
      try {
        const Filter<double> filter(name(), 2, {{field.name, value}});
        ADD_FAILURE() << field.name << " took " << value.text();
      } catch (const UsageError& error) {
        EXPECT_NE(std::string(error.what()).find(field.name), std::string::npos) << error.what();
      }
    }
  }
  EXPECT_THROW(Filter<double>(name(), 2, {{"no-such-option", 1}}), UsageError);
}

TEST_P(Budgeted, AFullFilterStillLearnsANewRegion) {
  const auto system = [](const Reals& x) { return std::sin(x[0]) + std::cos(x[1]); };
  Reals u = normals(3500, 1);
  for (Index t = 1000; t < 3500; ++t) u[t] += 20;
  const auto data = windows(u, 2, system);
  Settings settings{{"budget", name() == "norma" ? 100 : 30},
                    {"warmup", 256},
                    {has("sigma") ? "sigma" : "sigmas", 1}};
  Filter<double> filter(name(), 2, settings);
  EXPECT_LT(nmse_db(data.y, filter.run(data.rows(), data.y), 500), -6);
  EXPECT_LE(filter.size(), *settings["budget"].number());
}

TEST_P(Budgeted, EveryKernelGivesAFiniteAnswerWithDefaults) {
  if (!has("kernel")) return;
  const auto data = problem(500);
  for (const char* kernel : {"laplacian", "matern32", "matern52", "linear", "poly"}) {
    Settings settings = quick(24);
    settings["kernel"] = kernel;
    EXPECT_LT(nmse_db(data.y, run(name(), data, settings), 200), 3) << kernel;
  }
}

TEST_P(LinearRule, LearnsBehindEveryMap) {
  const auto data =
      windows(normals(1500, 1, 0.7), 2, [](const Reals& x) { return x[0] * x[1] + 0.5 * x[0]; });
  for (const Settings& map : {Settings{{"map", "nystrom"}, {"budget", 24}, {"sigma", 1}},
                              Settings{{"map", "fourier"}, {"features", 32}, {"sigma", 1}},
                              Settings{{"map", "volterra"}, {"degree", 2}},
                              Settings{{"map", "taps+nystrom"}, {"budget", 24}, {"sigma", 1}}}) {
    Filter<double> filter(name(), 2, map);
    EXPECT_LT(nmse_db(data.y, filter.run(data.rows(), data.y), 300), -2) << map.at("map").text();
    EXPECT_LE(largest_gap(reloaded(filter).predict(data.rows()), filter.predict(data.rows())),
              1e-9);
  }
}

INSTANTIATE_TEST_SUITE_P(All, Catalogue, filter_names(), name_of);
INSTANTIATE_TEST_SUITE_P(All, Supervised,
                         filter_names([](const Entry& e) { return e.about.learns_targets; }),
                         name_of);
INSTANTIATE_TEST_SUITE_P(All, Budgeted, filter_names([](const Entry& e) {
                           return Blueprint(e.about.name).resolve({}).contains("budget");
                         }),
                         name_of);
INSTANTIATE_TEST_SUITE_P(All, LinearRule, filter_names([](const Entry& e) {
                           return e.family == Family::linear && e.about.learns_targets;
                         }),
                         name_of);

TEST(Properties, BlocksEqualSingleUpdatesForAnyShape) {
  EXPECT_TRUE(rc::check([] {
    const std::string name = *rc::gen::element<std::string>("klms", "qklms", "nys-klms", "hybrid",
                                                            "nlms", "rls", "kapa");
    const Index taps = *rc::gen::inRange<Index>(1, 40);
    const Index rows = *rc::gen::inRange<Index>(1, 300);
    const auto u = normals<Complex128>(rows, *rc::gen::inRange(0, 1000));
    const auto y = windows(u, 3, kDecayingTaps).y;
    Settings settings{{"taps", taps}, {"warmup", 20}};
    if (find_filter(name).family == Family::kernel) settings["budget"] = *rc::gen::inRange(1, 70);
    Filter<Complex128> singly(name, 1, settings);
    std::vector<Complex128> expected;
    for (Index i = 0; i < rows; ++i) expected.push_back(singly.update({&u[i], 1}, y[i]));
    RC_ASSERT(largest_gap(run(name, Data<Complex128>{1, u, y}, settings), expected) < 1e-6);
  }));
}

TEST(Properties, ThreadCountChangesNothing) {
  const auto data = windows(normals(3000, 1), 3, kSineCosine);
  const auto on = [&](int threads) {
    set_thread_count(threads);
    Filter<double> filter("klms", 3, {{"sigma", 1}, {"budget", 2000}});
    Reals all = filter.run(data.rows(), data.y);
    std::ranges::copy(filter.predict(data.rows()), std::back_inserter(all));
    return all;
  };
  EXPECT_EQ(on(1), on(3));
  set_thread_count(0);
}

TEST(Names, AnUnknownOneSuggestsTheNearest) {
  const auto message = [](const char* name, const Settings& settings) -> std::string {
    try {
      const Filter<double> filter(name, 1, settings);
    } catch (const UsageError& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_NE(message("nys-klsm", {}).find("did you mean 'nys-klms'"), std::string::npos);
  EXPECT_NE(message("klms", {{"sigam", 1}}).find("did you mean 'sigma'"), std::string::npos);
}

TEST(Tapped, RowsThatAreNotWindowsAreRefused) {
  const Data<> data{4, normals(400, 1), normals(100, 2)};
  EXPECT_THROW(run("fd-nlms", data, {{"eps", 0.1}}), UsageError);
  EXPECT_THROW(run("lattice-rls", data, {{"reg", 0.1}}), UsageError);
}

}  // namespace
}  // namespace kadapt::test
