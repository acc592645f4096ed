#pragma once

#include <array>
#include <vector>

#include "kadapt/core/fields.hpp"
#include "kadapt/core/matrix.hpp"

namespace kadapt::convolution {

/// The sizes of three axes; fewer are the last ones, with a leading size of 1.
struct Extent {
  std::array<Index, 3> size{1, 1, 1};

  /// Throws UsageError unless these are one to three positive whole numbers.
  static Extent of(const std::vector<double>& sizes);
  Index count() const { return size[0] * size[1] * size[2]; }
};

struct BankOptions {
  enum class Profile { gaussian, exponential, inverse };

  Index kernels = 16;
  std::vector<double> size{3};
  double centred = 0.5;
  Profile profile = Profile::gaussian;
  double spread = 1;
  Index seed = 1;

  void describe(Fields& field);
};

/// Kernels in the order of PyTorch's convolution weights: kernel, channel, then the axes.
struct Bank {
  Extent extent;
  Index channels = 1;
  /// A row for each kernel.
  Matrix<double> weights;
};

/// The first `centred` share of the kernels are a·profile(r/spread), with r the distance from the
/// kernel's centre and one a, uniform on [0.5, 1], for each; this formula is our own. The weights
/// of the rest are standard normal. One `size` stands for all `axes`.
Bank make_bank(const BankOptions& options, Index axes, Index channels = 1);

/// Which outputs are kept: those that need no padding, as many as the input has, or all.
enum class Mode { valid, same, full };

Extent output_extent(const Extent& input, const Extent& kernel, Mode mode);

/// The convolution, kernels flipped, of the channels of a volume with each kernel, summed over the
/// channels. `out` has a row for each kernel. Outside, the volume is 0.
void convolve(const Bank& bank, Input<double> volume, const Extent& extent, Mode mode,
              Grid<double> out);

}  // namespace kadapt::convolution
