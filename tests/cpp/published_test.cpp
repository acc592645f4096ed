// Experiments from the literature, against what KAFBOX gives: its mean, within its spread over
// runs.

#include <numbers>
#include <numeric>

#include "kadapt/kernel/krls_t.hpp"
#include "support.hpp"

namespace kadapt::test {
namespace {

struct Published {
  const char* name;
  Settings settings;
  double mean;
  double spread;
};

TEST(PublishedExperiment, AldKrlsOnTheLorenzSeries) {
  const Reals series = recording("lorenz.dat");
  if (series.empty()) GTEST_SKIP() << "lorenz.dat is not there";
  const Data<> data{1, {series.begin(), series.end() - 1}, {series.begin() + 1, series.end()}};
  const Reals prediction =
      run("ald-krls", data, {{"taps", 6}, {"sigma", 32}, {"threshold", 1e-4}, {"budget", 1000}});
  EXPECT_LE(largest_gap(Input<double>(prediction).first(3), Reals{0, 19.11527909, 18.99123825}),
            1e-7);
  EXPECT_NEAR(decibels(mean_square(data.y, prediction, 1000)), -40.4, 0.9);
}

/// `make(random, clean)` gives the noisy samples of one run, and their noise-free targets.
void expect_nmse(const Published& published, int runs, const auto& make) {
  double mean = 0;
  for (int r = 0; r < runs; ++r) {
    Random random(r + 1);
    Reals clean;
    const Data<> data = make(random, clean);
    mean += mean_square(clean, run(published.name, data, published.settings), 2500) /
            mean_square(clean, Reals(3000), 2500) / runs;
  }
  EXPECT_NEAR(mean, published.mean, published.spread) << published.name;
}

TEST(PublishedExperiment, Richard2009First) {
  const auto make = [](Random& random, Reals& clean) {
    Reals d{0.1, 0.1};
    while (d.size() < 3002) {
      const double last = d.back();
      const double bump = std::exp(-last * last);
      d.push_back((0.8 - 0.5 * bump) * last - (0.3 + 0.9 * bump) * d[d.size() - 2] +
                  0.1 * std::sin(std::numbers::pi * last));
    }
    clean.assign(d.begin() + 2, d.end());
    for (double& value : d) value += 0.1 * random.normal();
    Data<> data{2};
    for (std::size_t n = 2; n < d.size(); ++n) data.add({&d[n - 2], 2}, d[n]);
    return data;
  };
  expect_nmse({"knlms",
               {{"sigma", 0.36613}, {"step", 0.09}, {"eps", 0.03}, {"coherence", 0.5}},
               0.0233,
               0.0029},
              20, make);
  expect_nmse({"ald-krls", {{"sigma", 0.36613}, {"threshold", 0.6}}, 0.0179, 0.0017}, 20, make);
}

TEST(PublishedExperiment, Richard2009Second) {
  const auto make = [](Random& random, Reals& clean) {
    Data<> data{1};
    for (double v = 0.5; data.size() < 3000;) {
      const double u = 0.25 * random.normal();
      v = 1.1 * std::exp(-std::abs(v)) + u;
      clean.push_back(v * v);
      data.add({&u, 1}, v * v + random.normal());
    }
    return data;
  };
  // KAFBOX's norma takes its error after shrinking the weights, which costs it a little.
  for (Published published :
       {Published{"knlms", {{"step", 0.01}, {"eps", 9e-4}, {"coherence", 0.3}}, 0.221, 0.014},
        {"kap", {{"order", 2}, {"step", 0.009}, {"eps", 0.07}, {"coherence", 0.3}}, 0.230, 0.018},
        {"kap", {{"order", 3}, {"step", 0.01}, {"eps", 0.07}, {"coherence", 0.3}}, 0.222, 0.011},
        {"ald-krls", {{"threshold", 0.7}}, 0.175, 0.007},
        {"norma", {{"step", 0.09}, {"leak", 0.09}, {"budget", 35}}, 0.548, 0.044}}) {
    published.settings.merge(Settings{{"kernel", "laplacian"}, {"sigma", 0.245}});
    expect_nmse(published, 100, make);
  }
}

/// The mean test error before each training step from `first` up to `end`.
double test_error(Filter<double>& filter, const Data<>& train, const Data<>& test, Index first,
                  Index end) {
  double total = 0;
  for (Index i = first; i < end; ++i) {
    total += mean_square(test.y, filter.predict(test.rows()));
    filter.update(train.rows()[i], train.y[i]);
  }
  return total / double(end - first);
}

void expect_equalisation(const Published& published, double noise, Index rows, Index scored,
                         Index test_rows, int runs) {
  double mean = 0;
  for (int r = 0; r < runs; ++r) {
    Random random(r + 1);
    Reals symbols{0};
    Reals received{0};
    while (std::ssize(symbols) < rows + test_rows + 6) {
      symbols.push_back(random.uniform() < 0.5 ? -1 : 1);
      const double z = symbols.back() + 0.5 * symbols[symbols.size() - 2];
      received.push_back(z - 0.9 * z * z + noise * random.normal());
    }
    Data<> data{5};
    for (Index n = 1; n <= rows + test_rows; ++n) data.add({&received[n], 5}, symbols[n + 1]);
    Filter<double> filter(published.name, 5, published.settings);
    filter.run(data.part(0, rows - scored).rows(), data.part(0, rows - scored).y);
    mean += test_error(filter, data, data.part(rows, test_rows), rows - scored, rows) / runs;
  }
  EXPECT_NEAR(mean, published.mean, published.spread) << published.name;
}

TEST(PublishedExperiment, Liu2010Equalisation) {
  expect_equalisation({"lms", {{"step", 0.01}}, 0.580, 0.088}, 0.4, 1000, 100, 50, 200);
  expect_equalisation({"klms", {{"step", 0.2}, {"sigma", 1}, {"budget", 1000}}, 0.147, 0.046}, 0.4,
                      1000, 100, 50, 200);
}

TEST(PublishedExperiment, Yukawa2012Equalisation) {
  const double wide = 1 / std::sqrt(0.2);
  for (const Published& published :
       {Published{"lms", {{"step", 0.01}}, 0.56, 0.04},
        {"knlms", {{"step", 0.2}, {"eps", 0.03}, {"sigma", wide}, {"coherence", 0.36}}, 0.38, 0.07},
        {"knlms",
         {{"step", 0.2},
          {"eps", 0.03},
          {"sigma", std::sqrt(2)},
          {"coherence", std::pow(0.36, 2.5)}},
         0.77,
         0.20},
        {"mknlms",
         {{"step", 0.2},
          {"eps", 0.06},
          {"sigmas", Reals{wide, std::sqrt(0.5)}},
          {"coherence", 0.36}},
         0.24,
         0.06}}) {
    expect_equalisation(published, std::sqrt(1.25 / 100), 3000, 500, 500, 20);
  }
}

TEST(PublishedExperiment, VanVaerenbergh2012Tracking) {
  const auto expect = [](const char* name, Settings settings, const Reals& expected) {
    constexpr int kRuns = 20;
    settings["sigma"] = 1;
    Reals errors(3);
    for (int r = 0; r < kRuns; ++r) {
      Random random(r + 1);
      Reals s(2000);
      for (double& value : s) value = random.uniform();
      const auto through = [&](const Reals& b, double noise) {
        return windows(
            s, 5,
            [&](const Reals& x) {
              return std::tanh(std::inner_product(x.begin(), x.end(), b.begin(), 0.0));
            },
            noise, r + 50);
      };
      const auto both = [&](double noise) {
        return std::pair{through({1, -0.3817, -0.1411, 0.5789, 0.191}, noise),
                         through({1, -0.0870, 0.9852, -0.2826, -0.1711}, noise)};
      };
      auto [before, clean] = both(0);
      std::copy_n(before.y.begin(), 500, clean.y.begin());
      const auto [first, second] =
          both(measure_level(as_column(Input<double>(clean.y).first(1500)), true).scale / 10);
      Filter<double> filter(name, 5, settings);
      filter.run(first.part(0, 400).rows(), first.part(0, 400).y);
      errors[0] += test_error(filter, first, first.part(1500, 500), 400, 500) / kRuns;
      errors[1] += test_error(filter, second, second.part(1500, 500), 500, 600) / kRuns;
      filter.run(second.part(600, 800).rows(), second.part(600, 800).y);
      errors[2] += test_error(filter, second, second.part(1500, 500), 1400, 1500) / kRuns;
    }
    for (double& error : errors) error = decibels(error);
    EXPECT_NEAR(errors[0], expected[0], 0.7) << name;
    EXPECT_NEAR(errors[2], expected[2], 0.7) << name;
    // KAFBOX's figure for the change is a mean of three runs, which scatter by 0.7 dB each. A
    // direct solve of sw-krls gives -17.0 over twenty.
    EXPECT_NEAR(errors[1], expected[1], 1.4) << name;
  };
  expect("sw-krls", {{"budget", 50}, {"reg", 0.01}}, {-27.5, -16.1, -27.4});
  expect("krls-t", {{"budget", 50}, {"forget", 0.999}, {"noise", 0.01}, {"jitter", 1e-6}},
         {-29.3, -17.7, -29.4});
  expect("norma", {{"budget", 1500}, {"step", 0.1}, {"leak", 0.01}}, {-21.9, -13.1, -22.0});
}

TEST(KrlsTExperiment, LikelihoodRecoversTheProcessThatMadeTheData) {
  constexpr Index kRows = 500;
  const Reals x = normals(kRows, 1);
  Matrix<double> covariance(kRows, kRows);
  for (Index i = 0; i < kRows; ++i) {
    for (Index j = 0; j < kRows; ++j) {
      covariance[i][j] =
          std::pow(0.99, std::abs(double(i - j)) / 2) * std::exp(-squared((x[i] - x[j]) / 0.7) / 2);
    }
  }
  Cholesky<double> factor;
  factor.factor(covariance.grid(), 0.02);
  const Reals white = normals(kRows, 2, 3);
  Reals y(kRows);
  for (Index i = 0; i < kRows; ++i) {
    for (Index j = 0; j <= i; ++j) y[i] += factor(i, j) * white[j];
  }
  Settings found = estimate_krls_t(as_column(Input<double>(x)), as_column(Input<double>(y)));
  EXPECT_NEAR(*found["sigma"].number(), 0.7, 0.12);
  EXPECT_NEAR(*found["forget"].number(), 0.99, 0.006);
  EXPECT_NEAR(std::log(*found["noise"].number() / 0.02), 0, 0.7);

  // The variance leaves out the next step of forgetting, so errors are a little larger than it
  // says.
  Reals prediction(kRows);
  Reals variance(kRows);
  Filter<double>("krls-t", 1, found).run({as_column(Input<double>(x)), y, prediction, variance});
  double ratio = 0;
  for (Index i = 100; i < kRows; ++i)
    ratio += squared(y[i] - prediction[i]) / variance[i] / (kRows - 100);
  EXPECT_NEAR(ratio, 1.2, 0.25);
}

}  // namespace
}  // namespace kadapt::test
