// Experiments whose outcomes were measured with independent implementations, and LMS theory.

#include <numeric>

#include "kadapt/linear/theory.hpp"
#include "support.hpp"

namespace kadapt::test {
namespace {

double wiener_system(Input<double> x) {
  const double s = 0.8 * x[0] - 0.6 * x[1] + 0.4 * x[2] - 0.2 * x[3];
  return std::tanh(s) + 0.2 * s * s;
}

struct Curves {
  Reals test = Reals(150);  // every 20 samples
  double online = 0;

  double floor_db() const { return decibels(std::reduce(test.end() - 25, test.end()) / 25); }
  Index reach(double target_db) const {
    return 20 *
           (1 + std::ranges::find_if(test, [&](double e) { return decibels(e) <= target_db; }) -
            test.begin());
  }
};

/// A saturating system behind four taps, driven by noise with one pole. Runs start at 101.
Curves correlated_input(const char* name, const Settings& settings, double pole, int runs) {
  Curves curves;
  for (int r = 101; r < 101 + runs; ++r) {
    const Reals u = coloured(3003, 10 * r + 1, pole);
    const Data<> clean = windows(u, 4, wiener_system, 0).part(3, 3000);
    const Reals noise = normals(3000, 10 * r + 2, 0.01);
    Data<> test{4};
    Random random(10 * r + 3);
    for (int i = 0; i < 400; ++i) {
      Reals x{0, 0, 0, random.normal()};
      for (int k = 2; k >= 0; --k)
        x[k] = pole * x[k + 1] + std::sqrt(1 - pole * pole) * random.normal();
      test.add(x, wiener_system(x));
    }
    Filter<double> filter(name, 4, settings);
    for (Index i = 0; i < 3000; ++i) {
      const double estimate = filter.update(clean.rows()[i], clean.y[i] + noise[i]);
      if (i >= 2500) curves.online += squared(estimate - clean.y[i]) / 500 / runs;
      if (i % 20 == 19)
        curves.test[i / 20] += mean_square(test.y, filter.predict(test.rows())) / runs;
    }
  }
  return curves;
}

TEST(DklmsExperiment, RegressionValues) {
  const auto dklms = [](const char* form) {
    return Settings{{"sigma", 2}, {"step", 0.5}, {"eps", 0.01}, {"form", form}};
  };
  const auto expect = [](const Curves& curves, double floor, double online) {
    EXPECT_NEAR(curves.floor_db(), floor, 0.006);
    EXPECT_NEAR(decibels(curves.online), online, 0.006);
  };
  expect(correlated_input("klms", {{"sigma", 2}, {"step", 0.5}}, 0.99, 10), -19.95, -31.61);
  expect(correlated_input("dklms", dklms("direction"), 0.99, 10), -25.64, -40.09);
  expect(correlated_input("dklms", dklms("both"), 0.99, 10), -24.36, -28.80);
  EXPECT_NEAR(correlated_input("dklms", dklms("direction"), 0.99, 1).test.back(), 4.03310e-4, 1e-9);
  EXPECT_NEAR(correlated_input("dklms", dklms("both"), 0.99, 1).test.back(), 7.30470e-4, 1e-9);
}

TEST(DklmsExperiment, NeedsUnderHalfTheSamplesOfKlms) {
  EXPECT_EQ(correlated_input("klms", {{"sigma", 1.5}, {"step", 0.5}}, 0.9, 40).reach(-26), 2060);
  EXPECT_EQ(
      correlated_input("dklms", {{"sigma", 2}, {"step", 1}, {"eps", 0.1}}, 0.9, 40).reach(-26),
      820);
}

TEST(DklmsExperiment, DefaultsConvergeOnPeriodicInput) {
  std::vector<Reals> cycles{{-0.5, 0.1, 0, -0.6}, {-0.5, -1.2, -1.1, 1.7}};
  for (int seed = 0; seed < 40; ++seed)
    cycles.push_back(normals(3 + seed % 6, seed, 0.3 + 0.4 * (seed % 3)));
  for (const Reals& cycle : cycles) {
    Data<> data{1};
    for (std::size_t t = 0; t < 4000; ++t)
      data.add({&cycle[t % cycle.size()], 1}, std::sin(2 * cycle[t % cycle.size()]));
    for (const char* name : {"dklms", "qdklms", "nys-dklms"}) {
      const Reals prediction = run(name, data, {{"sigma", 1}});
      EXPECT_LE(mean_square(data.y, prediction, 3000), mean_square(data.y, prediction) * 1.01)
          << name;
    }
  }
}

TEST(NystromExperiment, TwoHundredLandmarksAreAsGoodAsFullKlms) {
  Reals series = recording("mg30.dat");
  if (series.empty()) GTEST_SKIP() << "mg30.dat is not there";
  for (double& value : series) value -= 0.8945261842;
  const auto ahead = [](const Reals& s, Index first, Index count) {
    Data<> data{7};
    for (Index t = first; t < first + count; ++t)
      data.add(Reals(s.rend() - t, s.rend() - t + 7), s[t]);
    return data;
  };
  const Data<> test = ahead(series, 4000, 500);
  const auto error_db = [&](const char* name, Settings settings) {
    settings.merge(Settings{{"sigma", 0.35}, {"step", 0.2}});
    double total = 0;
    for (int r = 101; r <= 120; ++r) {
      Reals noisy = normals(5000, 10 * r + 1, 0.04);
      for (std::size_t t = 0; t < noisy.size(); ++t) noisy[t] += series[t];
      Filter<double> filter(name, 7, settings);
      for (Index done = 0; done < 3000; done += 50) {
        const Data<> part = ahead(noisy, 500 + done, 50);
        filter.run(part.rows(), part.y);
        if (done >= 2500) total += mean_square(test.y, filter.predict(test.rows())) / 200;
      }
    }
    return decibels(total);
  };
  const double full = error_db("klms", {});
  EXPECT_NEAR(full, -30.82, 0.01);
  EXPECT_NEAR(error_db("nys-klms", {{"budget", 400}, {"radius", 0.26}}), -30.56, 0.01);
  EXPECT_LT(error_db("nys-klms", {{"budget", 200}}), full + 0.3);
  EXPECT_LT(error_db("nys-klms", {{"budget", 200}, {"landmarks", "kmeans"}}), full + 0.3);
  for (const char* rule : {"farthest", "uniform", "first"}) {
    EXPECT_LT(error_db("nys-klms", {{"budget", 200}, {"landmarks", rule}}), full + 0.45) << rule;
  }
}

TEST(NystromExperiment, EveryLandmarkRuleIsSafeOnDuplicates) {
  Data<> data{1};
  for (Index t = 0; t < 2000; ++t) data.add(Reals{double(t % 3)}, double(t % 3 == 1));
  for (const char* rule : {"online", "kmeans", "farthest", "uniform", "first"}) {
    Filter<double> filter("nys-klms", 1, {{"landmarks", rule}, {"sigma", 0.5}});
    EXPECT_LT(mean_square(data.y, filter.run(data.rows(), data.y), 1500), 1e-12) << rule;
    EXPECT_EQ(filter.size(), 3) << rule;
  }
}

LmsTheory theory_for(double pole) {
  Matrix<double> r(8, 8);
  for (Index i = 0; i < 8; ++i) {
    for (Index j = 0; j < 8; ++j) r[i][j] = std::pow(pole, std::abs(i - j));
  }
  return LmsTheory(r.grid());
}

const Reals kResponse{0.1, 0.3, 0, -0.2, -0.4, -0.7, -0.4, -0.2};
double response(const Reals& x) {
  return std::inner_product(x.begin(), x.end(), kResponse.begin(), 0.0);
}

TEST(TheoryExperiment, MisadjustmentMatchesTheFilter) {
  struct Row {
    double pole, mu, theory, measured;
  };
  for (const Row row : {Row{0, 0.0125, 0.1143, 0.1145},
                        {0, 0.025, 0.2667, 0.268},
                        {0.6894, 0.0125, 0.1192, 0.122},
                        {0.8702, 0.005, 0.0437, 0.0442}}) {
    EXPECT_NEAR(theory_for(row.pole).misadjustment(2 * row.mu), row.theory, 1e-4);
    const Reals u = coloured(1'000'000, 1, row.pole);
    const Reals prediction = run("lms", windows(u, 8, response, 0.01), {{"step", 2 * row.mu}});
    EXPECT_NEAR(mean_square(windows(u, 8, response, 0).y, prediction, 50'000) / 1e-4, row.measured,
                0.05 * row.measured);
  }
}

TEST(TheoryExperiment, LearningCurveMatchesAnEnsembleOfIndependentRows) {
  const Reals expected = theory_for(0).learning_curve(0.05, kResponse, 1e-2, 100);
  Reals measured(100);
  for (int r = 0; r < 3000; ++r) {
    Data<> data{8};
    Random noise(r + 5000);
    const Reals x = normals(800, r);
    for (auto at = x.begin(); at != x.end(); at += 8)
      data.add({at, 8}, response({at, at + 8}) + 0.1 * noise.normal());
    const Reals prediction = run("lms", data, {{"step", 0.05}});
    for (Index t = 0; t < 100; ++t) measured[t] += squared(data.y[t] - prediction[t]) / 3000;
  }
  for (Index t = 0; t < 100; ++t) EXPECT_NEAR(measured[t] / expected[t], 1, 0.12) << t;
}

TEST(Theory, WorkedExamples) {
  const Reals r{1.687302, -0.793651, -0.793651, 1.687302};
  EXPECT_LE(largest_gap(LmsTheory({r.data(), 2, 2}).wiener_solution(Reals{0.952381, 0.476190}),
                        Reals{0.895259, 0.703320}),
            2e-6);
  const LmsTheory white = theory_for(0);
  EXPECT_NEAR(white.stability_limit(), 2.0 / (8 + 2), 1e-12);
  EXPECT_NEAR(white.best_tracking_step(0.01, 1e-6), 0.01, 1e-12);
  EXPECT_NEAR(white.tracking_error(0.01, 0.01, 1e-6), 8.44e-4, 1e-5);  // as measured
  EXPECT_NEAR(white.tracking_error(0.02, 0.01, 1e-6), 1.113e-3, 2e-5);
  EXPECT_LT(theory_for(0.8702).safe_step(), 0.02);  // bursts were seen at 0.025
  EXPECT_THROW(LmsTheory({Reals{1, 2, 2, 1}.data(), 2, 2}), UsageError);
}

}  // namespace
}  // namespace kadapt::test
