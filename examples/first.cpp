#include <cmath>
#include <cstdio>
#include <kadapt/catalogue/filter.hpp>
#include <vector>

int main() {
  kadapt::Filter<double> filter("nys-klms", 2, {{"budget", 100}});
  for (int n = 0; n < 5000; ++n) {
    const std::vector x{std::sin(0.1 * n), std::cos(0.37 * n)};
    filter.update(x, x[0] * x[1]);  // returns the prediction made before learning
  }
  const double error = 0.25 - filter.predict(std::vector{0.5, 0.5});
  std::printf("error %.4f\n", error);
  return std::abs(error) < 0.05 ? 0 : 1;
}
