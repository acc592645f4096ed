// The outputs of KAFBOX and padasip, and values worked out independently.

#include <nlohmann/json.hpp>

#include "support.hpp"

namespace kadapt::test {
namespace {

const std::filesystem::path kReference = KADAPT_SOURCE_DIR "/tests/reference";

Data<> reference_input() {
  const Reals cells = read_numbers(kReference / "input.csv");
  Data<> data{4};
  for (std::size_t at = 0; at < cells.size(); at += 5) data.add({&cells[at], 4}, cells[at + 4]);
  return data;
}

TEST(Reference, EveryCasePassesInBlocksAndSampleBySample) {
  const Data<> data = reference_input();
  const auto cases = nlohmann::json::parse(std::ifstream(kReference / "cases.json"));
  ASSERT_EQ(cases.size(), 53U);
  for (const auto& one : cases) {
    const std::string name = one["case"];
    Settings settings;
    for (const auto& [key, value] : one["params"].items()) {
      settings[key] = value.is_array() ? value.get<Reals>() : Reals{value.get<double>()};
    }
    const Reals expected = read_numbers(kReference / "expected" / (name + ".csv"));
    Filter<double> blocks(one["algorithm"].get<std::string>(), 4, settings);
    Filter<double> singly(one["algorithm"].get<std::string>(), 4, settings);
    Reals predictions;
    for (Index i = 0; i < data.size(); ++i)
      predictions.push_back(singly.update(data.rows()[i], data.y[i]));
    EXPECT_LE(largest_gap(blocks.run(data.rows(), data.y), expected), one["tolerance"]) << name;
    EXPECT_LE(largest_gap(predictions, expected), one["tolerance"]) << name;
    EXPECT_EQ(blocks.size(), one["final_size"]) << name;
  }
}

TEST(Reference, DklmsTestVector) {
  const Data<> data{1, {0, 0.5, 1, 0.8}, {0.2, 0.6, 0.9, 0.7}};
  const auto weights = [&](const char* form) {
    Filter<double> filter("dklms", 1, {{"sigma", 1}, {"step", 0.5}, {"eps", 0.01}, {"form", form}});
    filter.run(data.rows(), data.y);
    return filter.weights();
  };
  EXPECT_LE(largest_gap(weights("direction"), Reals{-0.838393, 0.228495, -0.216618, 1.218918}),
            1e-6);
  EXPECT_LE(largest_gap(weights("both"), Reals{-0.677032, 0.418988, 1.588544, -1.083552}), 1e-6);
}

TEST(Reference, RandomStream) {
  EXPECT_LE(largest_gap(normals(3, 1), Reals{-0.028250, -0.227920, 0.103091}), 1e-6);
}

TEST(Reference, FiltersReduceToTheirRelatives) {
  const Data<> data = reference_input();
  const auto same = [&](const char* first, const Settings& a, const char* second, const Settings& b,
                        double tolerance) {
    EXPECT_LE(largest_gap(run(first, data, a), run(second, data, b)), tolerance)
        << first << ' ' << second;
  };
  const Settings kernel{{"step", 0.5}, {"sigma", 1.2}};
  const auto with = [&](Settings more) {
    more.insert(kernel.begin(), kernel.end());
    return more;
  };
  same("nys-klms", with({{"landmarks", "first"}, {"budget", 400}}), "klms", kernel, 1e-4);
  same("nys-dklms", with({{"landmarks", "first"}, {"budget", 400}}), "dklms", kernel, 1e-4);
  same("qdklms", with({{"radius", 0}}), "dklms", kernel, 1e-12);
  same("kmc", with({{"gain", 0}}), "klms", kernel, 1e-12);
  same("nc-klms", with({{"radius", 0}, {"margin", 0}}), "klms", kernel, 1e-12);
  same("sc-klms", with({{"prior", 1}, {"noise", 1}, {"threshold", -100}}), "klms", kernel, 1e-12);
  same("rff-klms", with({{"features", 20'000}}), "klms", kernel, 0.08);
  same("klms", {{"step", 0.05}, {"kernel", "linear"}}, "lms", {{"step", 0.05}}, 1e-12);
  same("lms", with({{"map", "nystrom"}}), "nys-klms", kernel, 1e-12);
  same("qr-rls", {{"forget", 0.97}, {"reg", 0.1}}, "rls", {{"forget", 0.97}, {"reg", 0.1}}, 1e-10);
  same("block-lms", {{"step", 0.05}, {"block", 1}}, "lms", {{"step", 0.05}}, 1e-12);
  same("fx-lms", {{"step", 0.05}}, "lms", {{"step", 0.05}}, 1e-12);
  same("leaky-lms", {{"step", 0.05}, {"leak", 0}}, "lms", {{"step", 0.05}}, 1e-12);
  same("pnlms", {{"eps", 0.01}, {"floor", 1}, {"delta", 1}}, "nlms", {{"eps", 0.01}}, 1e-12);
}

TEST(Reference, ComplexRlsEqualsTheTextbookRecursion) {
  const Data<Complex128> data = windows(normals<Complex128>(300, 1), 5, kDecayingTaps, 0.1);
  std::vector<Complex128> w(5);
  Matrix<Complex128> p(5, 5);
  for (Index i = 0; i < 5; ++i) p[i][i] = 10;
  std::vector<Complex128> expected;
  for (Index t = 0; t < data.size(); ++t) {
    const auto x = data.rows()[t];
    std::array<Complex128, 5> u{};
    Complex128 estimate;
    double variance = 0.98;
    for (Index i = 0; i < 5; ++i) {
      estimate += w[i] * x[i];
      for (Index j = 0; j < 5; ++j) u[i] += p[i][j] * std::conj(x[j]);
      variance += (x[i] * u[i]).real();
    }
    for (Index i = 0; i < 5; ++i) {
      w[i] += u[i] / variance * (data.y[t] - estimate);
      for (Index j = 0; j < 5; ++j) p[i][j] = (p[i][j] - u[i] * std::conj(u[j]) / variance) / 0.98;
    }
    expected.push_back(estimate);
  }
  const Settings settings{{"forget", 0.98}, {"reg", 0.1}};
  EXPECT_LE(largest_gap(run("rls", data, settings), expected), 1e-9);
  EXPECT_LE(largest_gap(run("qr-rls", data, settings), expected), 1e-9);
  // The lattice starts from a slightly different prior, which is then forgotten.
  EXPECT_LE(mean_square(run("lattice-rls", data, settings), expected, 250), 1e-9);
}

TEST(Reference, VolterraMapIdentifiesAPolynomial) {
  const auto system = [](const Reals& x) {
    return 1 + 2 * x[1] - 3 * x[0] * x[1] + 4 * x[1] * x[1];
  };
  const Data<> data = windows(normals(200, 1), 2, system, 0);
  Filter<double> filter("rls", 2,
                        {{"map", "volterra"}, {"degree", 2}, {"reg", 1e-9}, {"forget", 1}});
  filter.run(data.rows(), data.y);
  EXPECT_LE(largest_gap(filter.weights(), Reals{1, 0, 2, 0, -3, 4}), 1e-7);
}

template <Scalar T>
void expect_long_filter_found(Index taps, Index block) {
  const auto h = normals<T>(taps, 5);
  const auto u = normals<T>(60 * taps + 4000, 1);
  std::vector<T> y(u.size());
  for (Index t = 0; t < std::ssize(u); ++t) {
    for (Index k = 0; k <= std::min(t, taps - 1); ++k) y[t] += h[k] * u[t - k];
  }
  Filter<T> filter("fd-nlms", 1, {{"taps", taps}, {"block", block}});
  filter.run(as_column(Input<T>(u)), y);
  EXPECT_LE(largest_gap(filter.weights(), h), 1e-3) << taps;
}

TEST(Reference, FrequencyDomainFilterFindsResponsesOfAnyLength) {
  for (const Index taps : {100, 129, 300, 512}) expect_long_filter_found<double>(taps, 128);
  expect_long_filter_found<Complex128>(300, 128);
}

TEST(Reference, FilteredXCancelsThroughADelayThatDefeatsItWithoutAModel) {
  Reals u(4000);
  for (std::size_t t = 0; t < u.size(); ++t) u[t] = std::sin(0.9 * double(t));
  const Data<> data = windows(u, 8, kDecayingTaps, 0);
  const Settings known{{"path", Reals{0, 0, 0, 0.8, 0.2}}, {"step", 0.02}};
  EXPECT_LT(nmse_db(data.y, run("fx-lms", data, known), 500), -60);
  Settings ignored = known;
  ignored["path-model"] = 1;
  EXPECT_THROW(run("fx-lms", data, ignored), RowError);
}

TEST(Reference, BlindEqualisersOpenTheEye) {
  auto symbols = normals<Complex128>(8000, 1);
  for (auto& symbol : symbols)
    symbol = Complex128(sign(symbol.real()), sign(symbol.imag())) / std::sqrt(2);
  const auto channel = [](const auto& s) {
    return s[0] + Complex128(0.3, 0.2) * s[1] - 0.1 * s[2];
  };
  Data<Complex128> data = windows(windows(symbols, 3, channel).y, 11, kDecayingTaps);
  std::ranges::fill(data.y, 0.0);
  std::shift_right(symbols.begin(), symbols.end(), 5);  // the middle weight's delay
  EXPECT_LT(nmse_db(symbols, run("dd-nlms", data), 1000), -25);
  const auto output = run("cma", data);
  for (Index t = 7000; t < 8000; ++t) EXPECT_NEAR(std::abs(output[t]), 1, 0.1);
}

}  // namespace
}  // namespace kadapt::test
