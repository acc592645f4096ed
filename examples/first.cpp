#include <cmath>
#include <cstdio>
#include <kadapt/catalogue/filter.hpp>

int main() {
  kadapt::Filter<double> filter("nys-klms", 2, {{"budget", 100}});
  double error = 0;
  for (int n = 0; n < 5000; ++n) {
    const std::vector x{std::sin(0.1 * n), std::cos(0.37 * n)};
    const double y = x[0] * x[1];
    error = y - filter.update(x, y);
  }
  std::printf("last error %.4f\n", error);
  return std::abs(error) < 0.05 ? 0 : 1;
}
