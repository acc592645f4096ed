#include "kadapt/io/picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

namespace kadapt {

// One path for each level of grey, made of its runs along the rows.
std::string grey_picture(Rows<double> values) {
  constexpr int kLevels = 48;
  std::vector<double> sorted;
  for (Index i = 0; i < values.count; ++i)
    sorted.insert(sorted.end(), values[i].begin(), values[i].end());
  std::ranges::sort(sorted);
  // A few bright pixels must not leave the rest black.
  const double low = sorted.front();
  const double high =
      std::max(sorted[sorted.size() * 999 / 1000], std::lerp(low, sorted.back(), 0.25));
  const auto level = [&](double value) {
    return std::min(int(ratio(value - low, high - low) * kLevels), kLevels - 1);
  };

  std::array<std::string, kLevels> paths;
  for (Index i = 0; i < values.count; ++i) {
    for (Index j = 0, end = 0; j < values.dim; j = end) {
      const int grey = level(values[i][j]);
      while (end < values.dim && level(values[i][end]) == grey) ++end;
      if (grey > 0) paths[grey] += fmt::format("M{} {}h{}", j, i, end - j);
    }
  }
  std::string svg = fmt::format(
      R"(<svg viewBox="0 -0.5 {} {}" role="img" shape-rendering="crispEdges" style="background:#000">)",
      values.dim, values.count);
  for (int grey = 1; grey < kLevels; ++grey) {
    svg += fmt::format(R"(<path stroke="#{0:02x}{0:02x}{0:02x}" d="{1}"/>)",
                       255 * grey / (kLevels - 1), paths[grey]);
  }
  return svg + "</svg>";
}

}  // namespace kadapt
