#include "kadapt/batch/convolution/bank.hpp"

#include "kadapt/core/errors.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/core/parallel.hpp"
#include "kadapt/core/random.hpp"
#include "kadapt/simd/matrices.hpp"

namespace kadapt::convolution {

Extent Extent::of(const std::vector<double>& sizes) {
  Extent extent;
  double count = 1;
  Fields::require(!sizes.empty() && sizes.size() <= 3, "there must be one to three axes");
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    Fields::require(sizes[k] >= 1 && sizes[k] == std::floor(sizes[k]) && (count *= sizes[k]) < 1e12,
                    "sizes must be positive whole numbers");
    extent.size[3 - sizes.size() + k] = Index(sizes[k]);
  }
  return extent;
}

void BankOptions::describe(Fields& field) {
  field("kernels", kernels, between(1, 4096), "Number of convolution kernels");
  field("size", size, between(1, 4096), "Of each kernel: one for all axes, or one for each");
  field.untunable();
  field("centred", centred, between(0, 1),
        "Share of centre-weighted kernels; the rest are standard normal");
  field("profile", profile, {"gaussian", "exponential", "inverse"},
        "How those fall off: exp(−r²/2), exp(−r) or 1/(1 + r)");
  field("spread", spread, above(0), "The unit of r, in samples");
  field("seed", seed, between(0, 1e15), "Seed of the random choices");
}

Bank make_bank(const BankOptions& options, Index axes, Index channels) {
  constexpr Index kMostWeights = 1 << 26;
  Fields::require(options.size.size() == 1 || std::ssize(options.size) == axes,
                  "give one size, or one for each axis");
  Fields::require(channels >= 1 && channels <= 4096 && axes >= 1,
                  "there must be from 1 to 4096 channels");
  Bank bank{
      Extent::of(options.size.size() == 1 ? std::vector(axes, options.size[0]) : options.size),
      channels,
      {}};
  const auto& size = bank.extent.size;
  require_within_limit("weights", options.kernels * channels * bank.extent.count(), kMostWeights);
  bank.weights.resize(options.kernels, channels * bank.extent.count());
  Random random(options.seed);
  for (Index n = 0; n < options.kernels; ++n) {
    const bool centred = n < std::llround(options.centred * double(options.kernels));
    const double scale = centred ? 0.5 + 0.5 * random.uniform() : 0;
    for (Index at = 0; at < bank.weights.dim(); ++at) {
      const auto offset = [&](Index index, int axis) {
        return squared(double(index % size[axis]) - double(size[axis] - 1) / 2);
      };
      const double r =
          std::sqrt(offset(at, 2) + offset(at / size[2], 1) + offset(at / size[2] / size[1], 0)) /
          options.spread;
      const std::array profiles{std::exp(-r * r / 2), std::exp(-r), 1 / (1 + r)};
      bank.weights[n][at] = centred ? scale * profiles[int(options.profile)] : random.normal();
    }
  }
  return bank;
}

Extent output_extent(const Extent& input, const Extent& kernel, Mode mode) {
  Extent output = input;
  for (int k = 0; k < 3; ++k) {
    if (mode != Mode::same) output.size[k] += (mode == Mode::full ? 1 : -1) * (kernel.size[k] - 1);
    Fields::require(output.size[k] >= 1, "the kernels are larger than the volume");
  }
  return output;
}

// For a run of outputs along the last axis, each weight meets one shifted run of the input, so the
// whole bank is one matrix product.
void convolve(const Bank& bank, Input<double> volume, const Extent& extent, Mode mode,
              Grid<double> out) {
  constexpr Index kRun = 96;
  const auto& in = extent.size;
  const auto& kernel = bank.extent.size;
  const auto size = output_extent(extent, bank.extent, mode).size;
  const auto shift = [&](int k) {
    return mode == Mode::full ? 0 : mode == Mode::same ? (kernel[k] - 1) / 2 : kernel[k] - 1;
  };
  const Index runs_per_line = (size[2] + kRun - 1) / kRun;
  const Index runs = size[0] * size[1] * runs_per_line;
  const Index tasks = std::clamp<Index>(runs / 256, 1, 64);
  parallel_for(tasks, [&](Index task) {
    thread_local Matrix<double> shifted;
    thread_local Matrix<double> product;
    stop_if_interrupted();
    for (Index run = task * runs / tasks; run < (task + 1) * runs / tasks; ++run) {
      const Index line = run / runs_per_line;
      const Index first = run % runs_per_line * kRun;
      const Index count = std::min(kRun, size[2] - first);
      shifted.resize(bank.weights.dim(), count);
      product.resize(bank.weights.count(), count);
      for (Index plane = 0, row = 0; plane < bank.channels * kernel[0]; ++plane) {
        const Index i = line / size[1] + shift(0) - plane % kernel[0];
        for (Index j = line % size[1] + shift(1), b = 0; b < kernel[1]; ++b, --j) {
          const bool inside = i >= 0 && i < in[0] && j >= 0 && j < in[1];
          for (Index k = first + shift(2), c = 0; c < kernel[2]; ++c, --k, ++row) {
            const Index low = inside ? std::clamp<Index>(-k, 0, count) : count;
            const Index high = inside ? std::clamp(in[2] - k, low, count) : count;
            if (high - low < count) std::ranges::fill(shifted[row], 0);
            if (high == low) continue;
            std::copy_n(&volume[((plane / kernel[0] * in[0] + i) * in[1] + j) * in[2] + k + low],
                        high - low, &shifted[row][low]);
          }
        }
      }
      const Grid<double> place = out.columns(line * size[2] + first, count);
      const bool whole = count == padded<double>(count);  // the product writes whole vectors
      simd::multiply<double>(whole ? place : product.grid(), bank.weights.grid(), shifted.grid());
      for (Index n = 0; n < out.count && !whole; ++n)
        std::ranges::copy(product[n], place[n].begin());
    }
  });
}

}  // namespace kadapt::convolution
