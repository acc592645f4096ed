#include <rapidcheck.h>

#include <numeric>
#include <set>
#include <utility>

#include "kadapt/pipeline/frozen.hpp"
#include "kadapt/pipeline/model.hpp"
#include "support.hpp"

namespace kadapt::test {
namespace {

Recipe recipe_with(const char* filter, const char* lags, const char* target_lags = nullptr) {
  Recipe recipe{filter};
  if (lags != nullptr) recipe.lags.inputs = parse_input_lags(lags);
  if (target_lags != nullptr) recipe.lags.target = parse_lags(target_lags);
  return recipe;
}

Reals saturated(const Reals& u, Index delay = 0) {
  const auto system = [&](const Reals& x) {
    return std::tanh(x[delay] - 0.5 * x[delay + 1] + 0.3 * x[delay + 2]);
  };
  return windows(u, delay + 3, system).y;
}

Rows<double> column(const Reals& values) { return as_column(Input<double>(values)); }

TEST(Lags, ReadBackAsTheyAreWritten) {
  EXPECT_TRUE(rc::check([] {
    const auto chosen = *rc::gen::container<std::set<Index>>(rc::gen::inRange<Index>(0, 200));
    const Lags lags(chosen.begin(), chosen.end());
    RC_ASSERT(parse_lags(format_lags(lags)) == lags);
  }));
  EXPECT_EQ(parse_lags("1:3, 12"), (Lags{1, 2, 3, 12}));
  for (const char* bad : {"3:1", "-1:2", "a", "1.5", "", "0:99999999", "0:70000"})
    EXPECT_THROW(parse_lags(bad), UsageError) << bad;
}

TEST(Pipeline, RowsAreEachInputsLagsAndThenTheTargets) {
  const Reals x = normals(4000, 1);
  const Reals y = normals(2000, 2);
  Recipe recipe = recipe_with("nlms", "0:1/3,900", "1:2");
  recipe.scale = false;
  Data<> expected{6};
  const auto at = [](const Reals& values, Index t, Index step, Index offset) {
    return t < 0 ? 0 : values[t * step + offset];
  };
  for (Index t = 0; t < 2000; ++t) {
    expected.add(Reals{at(x, t, 2, 0), at(x, t - 1, 2, 0), at(x, t - 3, 2, 1), at(x, t - 900, 2, 1),
                       at(y, t - 1, 1, 0), at(y, t - 2, 1, 0)},
                 y[t]);
  }
  EXPECT_LE(
      largest_gap(Model<double>(recipe, 2).run({x.data(), 2000, 2}, y), run("nlms", expected)),
      1e-10);
}

TEST(Pipeline, ALinearSystemWithAnOffsetIsLearnedExactly) {
  Reals u = normals(2000, 1);
  Reals y = windows(u, 4, kDecayingTaps, 0).y;
  for (double& value : y) value += 0.1;
  EXPECT_LT(nmse_db(y, Model<double>(recipe_with("rls", "0:3"), 1).run(column(u), y), 500), -120);
}

TEST(Pipeline, MissingValuesKeepRowsAlignedAndSpoilNothing) {
  Reals u = normals(3000, 1);
  Reals y = windows(u, 4, kDecayingTaps, 1e-3).y;
  const Reals truth = y;
  for (Index t = 50; t < 3000; t += 100) u[t] = y[t + 30] = kNaN;
  for (const Recipe& recipe : {recipe_with("rls", "0:3"), Recipe()}) {
    Reals prediction(3000);
    std::vector<std::uint8_t> whole(3000);
    EXPECT_THROW(Model<double>(recipe, 1).run(column(u), y), RowError);
    Model<double>(recipe, 1).run(
        {.inputs = column(u), .targets = y, .prediction = prediction, .whole = whole}, true);
    EXPECT_EQ(std::count(whole.begin() + 2000, whole.end(), 0), 10 * 5);
    EXPECT_TRUE(std::isnan(prediction[2050]));
    EXPECT_NEAR(prediction[2080], truth[2080], 0.01);
    for (Index t = 2000; t < 3000; ++t)
      EXPECT_TRUE(whole[t] == 0 || std::abs(prediction[t] - truth[t]) < 0.01) << t;
  }
}

class FrozenSeries : public testing::Test {
 protected:
  // y = 1.6·y₋₁ − 0.8·y₋₂ + noise, whose forecasts have a closed form.
  FrozenSeries() {
    for (std::size_t t = 2; t < y_.size(); ++t) y_[t] += 1.6 * y_[t - 1] - 0.8 * y_[t - 2];
    model_.run({y_.data(), 100, 0}, Input<double>(y_).first(100));
    const Reals w = model_.pipeline().filter().weights();
    step_ = [w](Reals past) { return Reals{w[0] * past[0] + w[1] * past[1], past[0]}; };
  }

  Reals frozen(const Outlook& outlook) const {
    Reals prediction(1900);
    Frozen<double> frozen(model_.pipeline(), outlook);
    const Samples<double> all{{y_.data(), 1900, 0}, Input<double>(y_).last(1900), prediction};
    for (Index first = 0; first < 1900; first += 950) frozen.run(all.part(first, 950));
    return prediction;
  }
  /// From the true values up to row `known`.
  double iterated(Index known, Index steps) const {
    Reals past{y_[known], y_[known - 1]};
    while (steps-- > 0) past = step_(past);
    return past[0];
  }

  Reals y_ = normals(2000, 1);
  Model<double> model_{Recipe{"rls", {}, {.target = Lags{1, 2}}, {}, false}, 0};
  std::function<Reals(Reals)> step_;
};

TEST_F(FrozenSeries, HorizonIteratesTheModel) {
  for (const Index horizon : {1, 2, 7}) {
    const Reals prediction = frozen({.horizon = horizon});
    for (Index t = 100; t < 2000; ++t) {
      const Index known = std::max<Index>(t - horizon, 99);
      ASSERT_NEAR(prediction[t - 100], iterated(known, t - known), 1e-9) << horizon << ' ' << t;
    }
  }
}

TEST_F(FrozenSeries, FreeRunSeesOnlyTheGivenTargets) {
  const Reals prediction = frozen({.free_run = true, .given = 10});
  for (Index t = 110; t < 150; ++t) ASSERT_NEAR(prediction[t - 100], iterated(109, t - 109), 1e-9);
}

TEST_F(FrozenSeries, ForecastGoesOnFromTheLastRow) {
  EXPECT_NEAR(Frozen<double>(model_.pipeline(), {}).forecast(5).back(), iterated(99, 5), 1e-9);
}

TEST(Hybrid, EqualsBatchRidgeRegressionEvenAtATinyRidge) {
  const Data<> data = windows(normals(1500, 1), 3, kSineCosine, 1e-4);
  for (const double reg : {1.0, 1e-5, 1e-10}) {
    Filter<double> filter(
        "hybrid", 3, {{"sigma", 4}, {"reg", reg}, {"budget", 40}, {"balance", 1}, {"warmup", 200}});
    filter.run(data.rows(), data.y);

    // Givens QR of the features over the ridge, in long double.
    const Matrix<double> centres = filter.centres();
    const auto kappa = [](Input<double> a, Input<double> b) {
      return std::exp(-(squared(a[0] - b[0]) + squared(a[1] - b[1]) + squared(a[2] - b[2])) /
                      32.0L);
    };
    const Index m = centres.count();
    const Index n = m + 4;
    std::vector<std::vector<long double>> lower(m, std::vector<long double>(m));
    const auto features = [&](Input<double> x, Index count) {
      std::vector<long double> z;
      for (Index i = 0; i < count; ++i) {
        long double rest = kappa(centres[i], x);
        for (Index j = 0; j < i; ++j) rest -= lower[i][j] * z[j];
        z.push_back(rest / lower[i][i]);
      }
      return z;
    };
    for (Index i = 0; i < m; ++i) {
      lower[i] = features(centres[i], i);
      lower[i].push_back(
          std::sqrt(1 + 1e-12L -
                    std::inner_product(lower[i].begin(), lower[i].end(), lower[i].begin(), 0.0L)));
    }
    const auto row_of = [&](Index t) {
      auto row = features(data.rows()[t], m);
      row.insert(row.end(),
                 {data.rows()[t][0], data.rows()[t][1], data.rows()[t][2], 0.2, data.y[t]});
      return row;
    };
    std::vector<std::vector<long double>> r(n, std::vector<long double>(n + 1));
    for (Index i = 0; i < n; ++i) r[i][i] = std::sqrt(reg);
    for (Index t = 0; t < data.size(); ++t) {
      auto row = row_of(t);
      for (Index i = 0; i < n; ++i) {
        const long double length = std::hypot(r[i][i], row[i]);
        const long double c = r[i][i] / length;
        const long double s = row[i] / length;
        for (Index j = i; j <= n; ++j)
          row[j] = c * row[j] - s * std::exchange(r[i][j], c * r[i][j] + s * row[j]);
      }
    }
    std::vector<long double> w(n);
    for (Index i = n - 1; i >= 0; --i) {
      w[i] =
          (r[i][n] - std::inner_product(w.begin() + i + 1, w.end(), r[i].begin() + i + 1, 0.0L)) /
          r[i][i];
    }
    Reals expected;
    for (Index t = 0; t < data.size(); ++t)
      expected.push_back(double(std::inner_product(w.begin(), w.end(), row_of(t).begin(), 0.0L)));
    EXPECT_LT(mean_square(filter.predict(data.rows()), expected),
              1e-4 * mean_square(data.y, expected))
        << reg;
  }
}

TEST(Hybrid, VarianceIsCalibratedAndGrowsAwayFromTheData) {
  const Data<> data = windows(normals(3000, 1), 2, kSineCosine, 0.1);
  Filter<double> filter("hybrid", 2, {{"budget", 64}, {"sigma", 1.5}});
  Reals prediction(3000);
  Reals variance(3000);
  filter.run({data.rows(), data.y, prediction, variance});
  Index covered = 0;
  for (Index t = 1000; t < 3000; ++t)
    covered += Index(squared(data.y[t] - prediction[t]) < squared(1.96) * variance[t]);
  EXPECT_NEAR(double(covered) / 2000, 0.95, 0.02);
  filter.predict({{Reals{0, 0, 6, 6}.data(), 2, 2},
                  {},
                  Output<double>(prediction).first(2),
                  Output<double>(variance).first(2)});
  EXPECT_NEAR(variance[0], 0.01, 0.002);
  EXPECT_GT(variance[1], 10 * variance[0]);
}

TEST(Auto, LaterRowsNeverChangeAnEarlierPrediction) {
  const Reals u = normals(700, 1);
  const Reals y = saturated(u, 4);
  for (const Index inputs : {1, 0}) {
    const Reals original = Model<double>({}, inputs).run({u.data(), 700, inputs}, y);
    for (const Index from : {7, 12, 60, 303, 640}) {
      Reals other_u = u;
      Reals other_y = y;
      for (Index t = from; t < 700; ++t) other_y[t] = 5 * u[t];
      for (Index t = from + 1; t < 700; ++t) other_u[t] *= -3;
      const Reals changed = Model<double>({}, inputs).run({other_u.data(), 700, inputs}, other_y);
      EXPECT_LE(largest_gap(Input<double>(changed).first(from + 1),
                            Input<double>(original).first(from + 1)),
                1e-12)
          << from;
    }
  }
}

TEST(Auto, ARunCutAnywhereAndResumedEqualsTheUncutRun) {
  const Reals u = normals(1100, 1);
  Reals y = saturated(u, 2);
  for (Index t = 600; t < 1100; ++t) y[t] = -y[t];
  for (const Recipe& recipe : {Recipe(), recipe_with("hybrid", "0:5", "1")}) {
    const Reals whole = Model<double>(recipe, 1).run(column(u), y);
    Model<double> model(recipe, 1);
    Reals pieces(1100);
    const Samples<double> all{column(u), y, pieces};
    for (Index first = 0, count = 1; first < 1100; first += count, count = 1 + first / 5) {
      model.run(all.part(first, count));
      model = reloaded(model);
    }
    EXPECT_LE(largest_gap(pieces, whole), 1e-6);
  }
}

TEST(Auto, ItsChoiceIsARecipeThatGivesTheSameModel) {
  const Reals u = normals(1000, 1);
  const Reals y = saturated(u, 30);
  Model<double> automatic({}, 1);
  const Reals found = automatic.run(column(u), y);
  const Recipe& choice = automatic.pipeline().recipe();
  EXPECT_TRUE(std::ranges::includes(choice.lags.inputs->front(), Lags{30, 31, 32}));
  EXPECT_TRUE(choice.lags.target->empty());
  EXPECT_LT(mean_square(Model<double>(choice, 1).run(column(u), y), found, 900), 1e-12);
}

TEST(Auto, KeepsWhatTheUserHasSet) {
  const Reals u = normals(400, 1);
  Recipe recipe = recipe_with("auto", "0:6");
  recipe.kernel_lags.inputs = parse_input_lags("0:1");
  recipe.settings = {{"sigma", 2.5}, {"budget", 20}};
  Model<double> model(recipe, 1);
  model.run(column(u), saturated(u));
  EXPECT_EQ(model.pipeline().recipe().lags.inputs, recipe.lags.inputs);
  EXPECT_EQ(model.pipeline().recipe().kernel_lags.inputs, recipe.kernel_lags.inputs);
  EXPECT_EQ(model.pipeline().filter().settings().at("sigma"), Value(2.5));
  EXPECT_EQ(model.pipeline().filter().size(), 20);
}

/// Stretches of noise, silence, steps and bursts at wild levels, some with values missing.
template <Scalar T>
std::vector<T> unruly(Index count, Random& random) {
  std::vector<T> values = normals<T>(count, random.below(1000));
  for (Index first = 0; first < count;) {
    const Index end = std::min(first + 1 + random.below(400), count);
    const Index kind = random.below(8);
    const auto level = RealOf<T>(std::pow(10, double(random.below(5) - 2)));
    for (; first < end; ++first) {
      T& value = values[first];
      value = kind == 0 ? T{} : kind == 1 ? T(level) : kind == 2 ? value * level : value;
      if (kind == 3 && random.below(3) == 0) value = missing_value<T>();
    }
  }
  return values;
}

TEST(AutoExperiment, AnyStreamGetsFiniteAnswers) {
  const auto check = []<Scalar T>(T, int seed) {
    Random random(seed);
    const Index inputs = random.below(4);
    const Index rows = 1 + random.below(1500);
    const auto x = unruly<T>(rows * inputs, random);
    auto y = unruly<T>(rows, random);
    for (Index t = 3; t < rows && inputs > 0 && seed % 2 == 0; ++t)
      y[t] = x[(t - 3) * inputs] * x[t * inputs];
    const Recipe recipe = recipe_with("auto", seed % 5 == 0 && inputs > 0 ? "0:3,40" : nullptr,
                                      seed % 7 == 0 ? "1:2" : nullptr);
    std::vector<T> prediction(rows);
    Model<T> model(recipe, inputs);
    model.run({{x.data(), rows, inputs}, y, prediction}, true);
    reloaded(model);
    for (Index t = 0; t < rows; ++t) {
      ASSERT_EQ(is_finite(prediction[t]), all_usable<T>({x.data() + t * inputs, 1, inputs}, {}))
          << seed << ' ' << t;
    }
  };
  for (int seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    seed % 3 == 0   ? check(Complex128(), seed)
    : seed % 3 == 1 ? check(float(), seed)
                    : check(double(), seed);
  }
}

// Its periodic search, at row 2¹⁸, falls in the quiet spell.
TEST(Auto, AfterALongQuietSpellOrdinaryRowsAreNoOutliers) {
  Reals u = normals(290'000, 1);
  Reals y = normals(290'000, 2);
  for (Index t = 0; t < std::ssize(u); ++t) {
    if (t > 20'000 && t < 270'000) u[t] *= 1e-6;
    y[t] = 0.8 * u[t] + 0.1 * y[t];
  }
  const Reals prediction = Model<double>({}, 1).run(column(u), y);
  for (Index t = 273'000; t < std::ssize(u); ++t) ASSERT_NEAR(prediction[t], 0.8 * u[t], 0.1) << t;
}

}  // namespace
}  // namespace kadapt::test
