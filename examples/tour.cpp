// The snippets of docs/cpp.md.

#include <cmath>
#include <kadapt/batch/spikes/recovery.hpp>
#include <kadapt/catalogue/batch_model.hpp>
#include <kadapt/io/model_file.hpp>
#include <kadapt/pipeline/model.hpp>

int main() {
  using namespace kadapt;
  std::vector<double> u(3000);
  std::vector<double> y(3000);
  for (int n = 0; n < 3000; ++n) {
    u[n] = std::sin(0.01 * n * n);
    y[n] = std::tanh(2 * u[n]);
  }
  const Rows<double> rows{u.data(), 3000, 1};

  Filter<double> filter("rls", 1, {{"map", "volterra"}, {"degree", 5}});
  const std::vector<double> before_learning = filter.run(rows, y);

  Model<double> automatic({}, 1);
  const std::vector<double> prediction = automatic.run(rows, y);

  ModelFile{.kind = "filter", .scalar = "f64"}.holding(filter).write("tanh.model");
  const auto loaded =
      ModelFile::read("tanh.model").restore([](Archive& state) { return Filter<double>(state); });

  BatchModel svr("svr", {{"C", 10}, {"epsilon", 0.01}});
  svr.fit({rows, {y.data(), 3000, 1}});
  const Matrix<double> fitted = svr.predict(rows);

  const std::vector<double> samples{0, 0, 0.01, 0.32, 0.88, 0.32, 0.01, 0, 0};
  const auto found = spikes::recover(spikes::GaussianSpots({9}, {0.7}), samples, {.penalty = 0.05});

  bool right = std::abs(found.spikes.at(0).position[0] - 4) < 0.01;
  for (const double last :
       {before_learning.back(), prediction.back(), loaded.predict(rows).back(), fitted[2999][0]}) {
    right &= std::abs(last - y.back()) < 0.05;
  }
  return right ? 0 : 1;
}
