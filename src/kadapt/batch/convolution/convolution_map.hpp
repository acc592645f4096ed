#pragma once

#include "kadapt/batch/convolution/bank.hpp"
#include "kadapt/parts/feature_map.hpp"

namespace kadapt {

struct ConvolutionOptions : convolution::BankOptions {
  enum class Pool { max, mean };

  std::vector<double> volume{0};
  Pool pool = Pool::max;
  Index cells = 1;

  void describe(Fields& field) {
    field("volume", volume, at_least(0),
          "The shape that a row is read as; 0 is a window of one axis");
    field.untunable();
    BankOptions::describe(field);
    field("pool", pool, {"max", "mean"}, "How the rectified outputs of a cell are summed up");
    field("cells", cells, between(1, 4096), "Cells along each axis");
  }
};

/// Reads a row as a window, image or volume; convolves it with a bank, rectifies, and pools.
template <Scalar T>
class ConvolutionMap final : public FeatureMap<T> {
 public:
  using Options = ConvolutionOptions;

  ConvolutionMap(Index dim, const Options& options)
      : pool_(options.pool),
        input_(convolution::Extent::of(options.volume == std::vector{0.0} ? std::vector{double(dim)}
                                                                          : options.volume)),
        bank_(make_bank(options, std::ssize(options.volume))) {
    Fields::require(Real<T>, "the convolution map needs real data");
    Fields::require(input_.count() == dim, "volume must hold as many values as a row has inputs");
    const auto size = output_extent(input_, bank_.extent, convolution::Mode::valid).size;
    const auto cell = [&](Index index, int axis) {
      return index * std::min(options.cells, size[axis]) / size[axis];
    };
    for (Index at = 0; at < size[0] * size[1] * size[2]; ++at) {
      const Index plane = cell(at / size[2] / size[1], 0) * std::min(options.cells, size[1]) +
                          cell(at / size[2] % size[1], 1);
      cell_of_.push_back(plane * std::min(options.cells, size[2]) + cell(at % size[2], 2));
    }
    shares_.resize(cell_of_.back() + 1);
    for (const Index c : cell_of_) ++shares_[c];
    require_within_limit("features", width(), limits::kInputs);
  }

  Index width() const override { return bank_.weights.count() * std::ssize(shares_); }

  void transform(Rows<T> x, Grid<T> features) const override {
    Matrix<double> scratch;
    Matrix<double> outputs(bank_.weights.count(), std::ssize(cell_of_));
    std::vector<double> pooled(shares_.size());
    for (Index i = 0; i < x.count; ++i) {
      convolve(bank_, converted<double, RealOf<T>>(as_real(x.rows(i, 1)), scratch)[0], input_,
               convolution::Mode::valid, outputs.grid());
      for (Index n = 0; n < outputs.count(); ++n) {
        std::ranges::fill(pooled, 0);
        for (Index at = 0; at < outputs.dim(); ++at) {
          double& sum = pooled[cell_of_[at]];
          sum = pool_ == Options::Pool::max
                    ? std::max(sum, outputs[n][at])
                    : sum + std::max(outputs[n][at], 0.0) / shares_[cell_of_[at]];
        }
        for (std::size_t c = 0; c < pooled.size(); ++c)
          features[i][n * pooled.size() + c] = RealOf<T>(pooled[c]);
      }
    }
  }

 private:
  Options::Pool pool_;
  convolution::Extent input_;
  convolution::Bank bank_;
  std::vector<Index> cell_of_;
  /// The number of outputs in each cell.
  std::vector<double> shares_;
};

}  // namespace kadapt
