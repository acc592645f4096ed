#include "kadapt/parts/expansion.hpp"

#include "kadapt/core/parallel.hpp"
#include "kadapt/simd/elementwise.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {
namespace {

/// With fewer rows than this, each meets the centres alone.
constexpr Index kFewestAhead = 4;

}  // namespace

template <Scalar T>
Expansion<T>::Expansion(Index dim, const Kernel& kernel, Index budget, Index memory)
    : centres_(dim * kParts<T>, kernel),
      budget_(budget),
      memory_(memory),
      recent_(dim * kParts<T>, memory),
      ahead_(dim * kParts<T>, kLookAhead) {}

template <Scalar T>
void evaluate_expansion(const Dictionary<RealOf<T>>& centres, Input<T> weights, Rows<T> x,
                        Output<T> values) {
  if (x.count < kFewestAhead) {
    thread_local Vector<RealOf<T>> k;
    for (Index i = 0; i < x.count; ++i) {
      centres.similarities(as_real(x[i]), k);
      values[i] = simd::weighted_sum<T>(k, weights);
    }
    return;
  }
  constexpr Index kRowsPerTask = 8 * kLookAhead;
  parallel_for((x.count + kRowsPerTask - 1) / kRowsPerTask, [&](Index task) {
    Watchlist<T> block(centres.dim(), kLookAhead);
    const Index end = std::min((task + 1) * kRowsPerTask, x.count);
    for (Index first = task * kRowsPerTask; first < end; first += kLookAhead) {
      block.evaluate(as_real(x.rows(first, std::min(kLookAhead, end - first))), centres, weights,
                     false);
      for (Index i = 0; i < block.end(); ++i) values[first + i] = block.value(i);
    }
  });
}

template <Scalar T>
void Expansion<T>::look_ahead(Rows<T> x) {
  if (x.count >= kFewestAhead) ahead_.evaluate(as_real(x), centres_, weights_, wants_nearest_);
}

template <Scalar T>
T Expansion<T>::next(Input<T> x) {
  sample_ = as_real(x);
  nearest_ = {};
  T value;
  if (ahead_.empty()) {
    if (wants_nearest_) {
      nearest_ = centres_.probe(sample_, similarities_);
    } else {
      centres_.similarities(sample_, similarities_);
    }
    value = simd::weighted_sum<T>(similarities_, weights_);
  } else {
    value = ahead_.value(ahead_.first());
    if (ahead_.tracks_nearest()) nearest_ = ahead_.nearest(ahead_.first());
    ahead_.drop_first();
  }
  if (memory_ > 0) recent_.put(seen_++ % memory_, sample_, value);
  return value;
}

// Only some rules ask, and others only once they are full: the first request switches it on.
template <Scalar T>
Nearest Expansion<T>::nearest() {
  wants_nearest_ = true;
  if (nearest_.centre >= 0) return nearest_;
  if (size() == 0) return {};
  centres_.squared_distances(sample_, distances_);
  const Index centre = simd::argmin<R>(distances_);
  return nearest_ = {centre, distances_[centre]};
}

template <Scalar T>
double Expansion<T>::nearest_similarity() {
  if (size() == 0) return 0;
  const Input<R> centre = centres_[nearest().centre];
  const double norms = double(kernel().self(centre)) * kernel().self(sample_);
  return std::min(ratio(std::abs(double(kernel()(centre, sample_))), std::sqrt(norms)), 1.0);
}

template <Scalar T>
Index Expansion<T>::lightest() {
  distances_.resize(size());
  simd::magnitudes<T>(distances_, weights_);
  return simd::argmin<R>(distances_);
}

template <Scalar T>
Index Expansion<T>::place(T weight, double radius, Input<Index> keep) {
  if (full()) radius = std::max(radius, kStandInDistance * kernel().sigma);
  if (radius >= 0) {
    if (const Nearest near = nearest(); near.within(radius) && near.centre >= 0) {
      add(near.centre, weight);
      return near.centre;
    }
  }
  return admit(weight, keep);
}

template <Scalar T>
Index Expansion<T>::admit(T weight, Input<Index> keep) {
  if (!full()) return append(weight);
  const Index slot = make_room(keep);
  replace(slot, weight);
  return slot;
}

// The centre that goes leaves its projection to its nearest neighbour.
template <Scalar T>
Index Expansion<T>::make_room(Input<Index> keep) {
  const Index lightest = eviction_.choose(size(), [&](Index i) {
    return std::ranges::find(keep, i) == keep.end() ? squared(weights_[i]) : kInfinity;
  });
  const Index heir = centres_.neighbour_of(lightest, distances_).centre;
  if (const R norm = heir < 0 ? 0 : kernel().self(centres_[heir]); norm > 0) {
    add(heir, weights_[lightest] * (kernel()(centres_[heir], centres_[lightest]) / norm));
  }
  return lightest;
}

template <Scalar T>
double Expansion<T>::coherence() const {
  if (size() == 0) return 0;
  if (kernel().radial()) return similarities_[simd::argmax<R>(similarities_)];
  const double own = kernel().self(sample_);
  double largest = 0;
  for (Index i = 0; i < size(); ++i) {
    const double norms = own * kernel().self(centres_[i]);
    largest = std::max(largest, norms > 0 ? std::abs(similarities_[i]) / std::sqrt(norms) : 0);
  }
  return own > 0 ? largest : 1;
}

template <Scalar T>
Index Expansion<T>::append(T weight) {
  if (similarities_.size() == weights_.size()) similarities_.push_back(kernel().self(sample_));
  centres_.append(sample_);
  weights_.push_back(weight);
  tell_watchers(size() - 1, weight, true);
  return size() - 1;
}

template <Scalar T>
void Expansion<T>::replace(Index i, T weight) {
  tell_watchers(i, -weights_[i], false);
  ahead_.forget_centre(i);
  centres_.replace(i, sample_);
  weights_[i] = weight;
  if (similarities_.size() == weights_.size()) similarities_[i] = kernel().self(sample_);
  tell_watchers(i, weight, true);
}

template <Scalar T>
void Expansion<T>::add(Index i, T weight) {
  weights_[i] += weight;
  tell_watchers(i, weight, false);
}

template <Scalar T>
void Expansion<T>::scale(R factor) {
  if (factor == 1) return;
  simd::scale<T>(weights_, factor);
  ahead_.scale(factor);
  recent_.scale(factor);
}

template <Scalar T>
void Expansion<T>::erase(Index i) {
  centres_.erase(i);
  weights_.erase(weights_.begin() + i);
  similarities_.erase(similarities_.begin() + i);
}

template <Scalar T>
void Expansion<T>::set_weights(Input<T> weights) {
  recent_.scale(0);
  weights_.assign(weights.begin(), weights.end());
  for (Index i = 0; i < size(); ++i) recent_.add(centres_, i, weights_[i], false);
}

template <Scalar T>
void Expansion<T>::tell_watchers(Index i, T weight, bool is_new) {
  if (weight == T{} && !(is_new && ahead_.tracks_nearest())) return;
  ahead_.add(centres_, i, weight, is_new);
  recent_.add(centres_, i, weight, is_new);
}

template <Scalar T>
void Expansion<T>::state(Archive& archive) {
  centres_.state(archive, budget_);
  weights_.resize(size());
  archive("weights", weights_);
  eviction_.state(archive);
  if (memory_ == 0) return;
  archive("seen", seen_);
  recent_.state(archive);
}

KADAPT_INSTANTIATE_SCALAR(evaluate_expansion);
KADAPT_INSTANTIATE(Expansion);

}  // namespace kadapt
