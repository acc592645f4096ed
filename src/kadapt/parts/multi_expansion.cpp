#include "kadapt/parts/multi_expansion.hpp"

#include "kadapt/simd/vectors.hpp"

namespace kadapt {

template <Scalar T>
MultiExpansion<T>::MultiExpansion(Index dim, std::vector<double> sigmas, Index budget)
    : sigmas_(std::move(sigmas)),
      budget_(budget),
      centres_(dim * kParts<T>, {}),
      weights_(widths(), 0) {}

template <Scalar T>
void MultiExpansion<T>::evaluate(Input<T> x, Output<T> values) const {
  thread_local Vector<R> distances;
  thread_local Matrix<R> table;
  tabulate(x, distances, table, values);
}

template <Scalar T>
void MultiExpansion<T>::next(Input<T> x, Output<T> values) {
  sample_ = as_real(x);
  tabulate(x, distances_, similarities_, values);
}

template <Scalar T>
void MultiExpansion<T>::tabulate(Input<T> x, Vector<R>& distances, Matrix<R>& table,
                                 Output<T> values) const {
  centres_.squared_distances(as_real(x), distances);
  table.resize(widths(), size());
  for (Index p = 0; p < widths(); ++p) {
    std::ranges::copy(distances, table[p].begin());
    simd::apply_profile<R>(Kernel{.sigma = sigmas_[p]}.shape(), as_row(table[p]));
    values[p] = simd::weighted_sum<T>(table[p], weights_[p]);
  }
}

template <Scalar T>
Index MultiExpansion<T>::admit(bool merge) {
  Index slot = size();
  if (full()) {
    const Index nearest = simd::argmin<R>(distances_);
    if (merge && distances_[nearest] <= squared(kStandInDistance * std::ranges::min(sigmas_)))
      return nearest;
    slot = eviction_.choose(size(), [&](Index i) {
      double total = 0;
      for (Index p = 0; p < widths(); ++p) total += squared(weights_[p][i]);
      return total;
    });
    // It leaves its projections to its nearest neighbour.
    const Nearest heir = centres_.neighbour_of(slot, distances_);
    for (Index p = 0; p < widths() && heir.centre >= 0; ++p) {
      weights_[p][heir.centre] +=
          weights_[p][slot] * R(std::exp(-heir.squared_distance / (2 * squared(sigmas_[p]))));
    }
  }
  centres_.put(slot, sample_);
  weights_.resize(widths(), size());
  similarities_.resize(widths(), size());
  for (Index p = 0; p < widths(); ++p) {
    weights_[p][slot] = 0;
    similarities_[p][slot] = 1;
  }
  return slot;
}

template <Scalar T>
void MultiExpansion<T>::state(Archive& archive) {
  centres_.state(archive, budget_);
  weights_.resize(widths(), size());
  archive("weights", weights_);
  eviction_.state(archive);
}

KADAPT_INSTANTIATE(MultiExpansion);

}  // namespace kadapt
