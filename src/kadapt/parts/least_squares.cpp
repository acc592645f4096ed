#include "kadapt/parts/least_squares.hpp"

#include "kadapt/simd/vectors.hpp"

namespace kadapt {
namespace {

/// The noise level is a mean over about this many samples.
constexpr double kNoiseMemory = 1000;

}  // namespace

template <Scalar Y>
Y LeastSquares<Y>::predict(Input<double> z) const {
  return covariance_.dynamics().transition * simd::weighted_sum<Y>(z, weights_);
}

template <Scalar Y>
void LeastSquares<Y>::learn(Rows<double> z, Input<Y> y, Output<Y> prediction,
                            Output<double> variance) {
  const Index group = covariance_.group();
  const double transition = covariance_.dynamics().transition;
  for (Index done = 0; done < z.count;) {
    const Index count = covariance_.observe(z.rows(done, z.count - done));
    for (Index sample = 0; sample < count; sample += group) {
      for (Index t = sample; t < sample + group; ++t) prediction[done + t] = predict(z[done + t]);
      if (transition != 1) simd::scale<Y>(weights_, transition);
      const double scale = scale_;
      for (Index t = sample; t < sample + group; ++t) {
        const Y error = y[done + t] - prediction[done + t];
        simd::add_weighted<Y>(weights_, error * covariance_.gain_scale(t),
                              covariance_.direction(t));
        const double expected = covariance_.innovation_variance(t);
        if (!variance.empty()) variance[done + t] = scale * expected;
        samples_ = std::min(samples_ + 1, kNoiseMemory);
        scale_ += (squared(error) / expected - scale_) * (1 / samples_);
      }
    }
    done += count;
  }
}

template <Scalar Y>
void LeastSquares<Y>::grow_to(Index dim) {
  while (covariance_.dim() < dim) covariance_.grow();
  weights_.resize(covariance_.dim());
}

template <Scalar Y>
void LeastSquares<Y>::append(Y weight, Input<double> covariances, double variance) {
  covariance_.grow(covariances, variance);
  weights_.push_back(weight);
}

template <Scalar Y>
void LeastSquares<Y>::follow(const Exchange& exchange) {
  covariance_.follow(exchange);
  if (covariance_.group() == 1) return exchange.apply<Y>(weights_);
  using Pair = std::complex<double>;
  exchange.apply<Pair>({reinterpret_cast<Pair*>(weights_.data()), weights_.size() / 2});
}

template <Scalar Y>
void LeastSquares<Y>::drop_last() {
  covariance_.drop_last();
  weights_.pop_back();
}

template <Scalar Y>
void LeastSquares<Y>::state(Archive& archive) {
  archive("weights", weights_);
  covariance_.state(archive);
  archive("noise scale", scale_);
  archive("noise samples", samples_);
}

template class LeastSquares<double>;
template class LeastSquares<std::complex<double>>;

}  // namespace kadapt
