#pragma once

#include "kadapt/parts/feature_map.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

/// The inputs as they are, to stand beside another map.
template <Scalar T>
class IdentityMap final : public FeatureMap<T> {
 public:
  struct Options {
    void describe(Fields& /*field*/) {}
  };

  IdentityMap(Index dim, const Options& /*options*/) : dim_(dim) {}

  Index width() const override { return dim_; }
  void transform(Rows<T> x, Grid<T> features) const override { convert<T, T>(features, x); }

 private:
  Index dim_;
};

/// Every product of up to `degree` inputs: 1, then xᵢ, then xᵢ·xⱼ for i ≤ j, and so on. For complex
/// data the conjugates count as further inputs, since a radio's distortion has terms like x·|x|².
template <Scalar T>
class VolterraMap final : public FeatureMap<T> {
 public:
  struct Options {
    Index degree = 3;
    void describe(Fields& field) { field("degree", degree, between(1, 32), "Highest power"); }
  };

  VolterraMap(Index dim, const Options& options) : variables_(dim * kParts<T>) {
    // The products of one degree that start with xᵢ are xᵢ times a tail of those of the degree
    // below.
    std::vector<Index> tails(variables_, 0);
    for (Index degree = 1; degree <= options.degree; ++degree) {
      const Index end = width_;
      for (Index i = 0; i < variables_; ++i) {
        runs_.push_back({tails[i], end - tails[i]});
        tails[i] = width_;
        width_ += runs_.back().length;
        require_within_limit("Volterra features", width_, limits::kInputs);
      }
    }
  }

  Index width() const override { return width_; }

  void transform(Rows<T> x, Grid<T> features) const override {
    for (Index row = 0; row < x.count; ++row) {
      const Output<T> z = features[row];
      std::ranges::fill(z, T{});
      z[0] = 1;
      Index at = 1;
      for (Index i = 0; const auto [first, length] : runs_) {
        const T factor = i < x.dim ? x[row][i] : conjugate(x[row][i - x.dim]);
        if (length == 1) {
          z[at] = factor * z[first];
        } else {
          simd::add_scaled<T>(z.subspan(at), factor, z.subspan(first, length));
        }
        at += length;
        i = i + 1 < variables_ ? i + 1 : 0;
      }
    }
  }

 private:
  struct Run {
    Index first;
    Index length;
  };

  Index variables_;
  Index width_ = 1;
  std::vector<Run> runs_;
};

}  // namespace kadapt
