#pragma once

#include "kadapt/parts/feature_map.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

/// Nyström features for rows that are already kernel values against the training rows. Each
/// landmark is the training row that the earlier ones explain least.
class PrecomputedMap final : public FeatureMap<double> {
 public:
  PrecomputedMap(Index rows, Index budget) : rows_(rows), budget_(std::min(budget, rows)) {}

  Index width() const override { return budget_; }
  Index size() const override { return factor_.size(); }

  /// Takes the square matrix of the training rows.
  void preview(Rows<double> kernel) override {
    if (kernel.count != rows_) throw UsageError("a precomputed kernel matrix must be square");
    Vector<double> unexplained(rows_);
    for (Index i = 0; i < rows_; ++i) unexplained[i] = kernel[i][i];
    const double negligible = 1e-10 * simd::peak<double>(unexplained);
    Matrix<double> features(0, rows_);
    Vector<double> z;
    while (size() < budget_) {
      const Index next = simd::argmax<double>(unexplained);
      if (unexplained[next] <= negligible) break;
      const double pivot = std::sqrt(unexplained[next]);
      z.resize(size());
      for (Index k = 0; k < size(); ++k) z[k] = -features[k][next];
      features.append(kernel[next]);
      const Output<double> feature = features[size()];
      simd::add_rows<double>(feature, z, features.grid().rows(0, size()));
      simd::scale<double>(feature, 1 / pivot);
      for (Index i = 0; i < rows_; ++i) unexplained[i] -= squared(feature[i]);
      simd::scale<double>(z, -1);
      factor_.append(z, pivot);
      landmarks_.push_back(next);
    }
  }

  void transform(Rows<double> kernel, Grid<double> features) const override {
    Vector<double> z(size());
    for (Index i = 0; i < kernel.count; ++i) {
      for (Index k = 0; k < size(); ++k) z[k] = kernel[i][landmarks_[k]];
      factor_.solve_lower(z);
      std::fill(std::ranges::copy(z, features[i].begin()).out, features[i].end(), 0);
    }
  }

  void state(Archive& archive) override {
    landmarks_.resize(archive.size("landmarks", size(), budget_));
    for (Index& row : landmarks_) archive("row", row, rows_ - 1);
    factor_.state(archive, std::ssize(landmarks_));
  }

 private:
  Index rows_;
  Index budget_;
  std::vector<Index> landmarks_;
  Cholesky<double> factor_;
};

}  // namespace kadapt
