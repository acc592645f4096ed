#pragma once

#include "kadapt/linear/linear_filter.hpp"

namespace kadapt {

/// A linear filter that also keeps the previous input, and one number to go with it.
template <Scalar T>
class RememberingFilter : public LinearFilter<T> {
 public:
  explicit RememberingFilter(Index dim) : LinearFilter<T>(dim), previous_(dim) {}

  void follow(const Exchange& exchange) override {
    LinearFilter<T>::follow(exchange);
    exchange.apply<T>(previous_);
  }
  void state(Archive& archive) override {
    LinearFilter<T>::state(archive);
    archive("previous input", previous_);
    archive("previous value", previous_value_);
  }

 protected:
  void remember(Input<T> x, T value) {
    std::ranges::copy(x, previous_.begin());
    previous_value_ = value;
  }

  Vector<T> previous_;
  T previous_value_{};
};

}  // namespace kadapt
