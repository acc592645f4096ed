#include "kadapt/pipeline/auto/features.hpp"

namespace kadapt::search {
namespace {

Matrix<double> gather_inputs(const Excerpt& excerpt, const Candidate& candidate,
                             const Times& times) {
  std::vector<Tap> taps = candidate.linear;
  taps.insert(taps.end(), candidate.kernel.begin(), candidate.kernel.end());
  return excerpt.gather(taps, times);
}

HybridOptions options_for(const Excerpt& excerpt, Candidate& candidate) {
  double variance = 0;
  for (const Tap& tap : candidate.kernel) variance += excerpt.variance(tap.signal);
  if (candidate.width > 0 && variance > 0)
    candidate.shape.sigma = candidate.width * std::sqrt(variance);
  return candidate.options(excerpt.parts());
}

}  // namespace

Features::Features(const Excerpt& excerpt, Candidate& candidate, const Times& times)
    : inputs_(gather_inputs(excerpt, candidate, times)),
      targets_(excerpt.targets(times)),
      options_(options_for(excerpt, candidate)),
      taps_(std::ssize(candidate.linear) * excerpt.parts()),
      nystrom_(std::ssize(candidate.kernel) * excerpt.parts(), options_.nystrom) {
  parts() == 1 ? prepare<double>() : prepare<std::complex<double>>();
  nystrom_.preview(kernel_inputs_.grid());
  candidate.budget = nystrom_.size();
}

template <Scalar T>
void Features::prepare() {
  const Rows<double> real = inputs_.grid();
  const Rows<T> rows{reinterpret_cast<const T*>(real.data), real.count, real.dim / kParts<T>,
                     real.stride / kParts<T>};
  HybridFeatures<T> features(rows.dim, options_.layout);
  linear_ = features.linear_dim();
  linear_features_.resize(0, linear_);
  kernel_inputs_.resize(0, nystrom_.basis().centres().dim());
  for (Index first = 0; first < count(); first += Nystrom<double>::kBlockRows) {
    const Index n = std::min(Nystrom<double>::kBlockRows, count() - first);
    features.assign(rows.rows(first, n));
    const Rows<double> linear = features.beside({real.data, n, 0});
    for (Index i = 0; i < n; ++i) {
      linear_features_.append(linear[i]);
      if (kernel_inputs_.dim() > 0) kernel_inputs_.append(features.kernel_inputs()[i]);
      T& target = *reinterpret_cast<T*>(targets_[first + i].data());
      target = features.turned(i, target);
      turns_.push_back(features.turned_back(i, 1));
    }
  }
}

void Features::each_block(Index first, Index end,
                          const std::function<void(Rows<double>)>& take) const {
  constexpr Index kRows = 96;
  Nystrom<double>::Block block(nystrom_.size());
  Matrix<double> rows(kRows, dim() + parts());
  for (; first < end; first += kRows) {
    const Index n = std::min(kRows, end - first);
    if (nystrom_.size() > 0) nystrom_.basis().project(kernel_inputs_.grid().rows(first, n), block);
    for (Index i = 0; i < n; ++i) {
      double* to = std::ranges::copy(linear_features_[first + i], rows[i].data()).out;
      if (nystrom_.size() > 0) to = std::ranges::copy(block.coordinates()[i], to).out;
      std::ranges::copy(targets_[first + i], to);
    }
    take(rows.grid().rows(0, n));
  }
}

Matrix<double> Features::all() const {
  Matrix<double> rows(count(), dim() + parts());
  Index done = 0;
  each_block(0, count(), [&](Rows<double> block) {
    for (Index i = 0; i < block.count; ++i) std::ranges::copy(block[i], rows[done++].begin());
  });
  return rows;
}

std::complex<double> Features::turned_back(Index i, std::complex<double> value) const {
  return value * turns_[i];
}

}  // namespace kadapt::search
