#pragma once

#include "kadapt/linear/linear_filter.hpp"

namespace kadapt {

/// LMS that holds its weights for `block` samples, and then takes all their steps at once.
template <Scalar T>
class BlockLms final : public LinearFilter<T> {
  using LinearFilter<T>::w_;

 public:
  struct Options {
    double step = 0;
    Index block = 8;

    void describe(Fields& field) {
      field("block", block, between(1, limits::kInputs), "Samples between changes of the weights");
      field("step", step, above(0), "Learning rate; the default shrinks with the block",
            std::min(0.1, 0.5 / double(block)) * follows::kInverseEnergy);
    }
  };
  static constexpr About about{"block-lms", "BlockLMS", "Block LMS",
                               "Haykin, Adaptive Filter Theory, 3rd ed."};

  BlockLms(Index dim, const Options& options)
      : LinearFilter<T>(dim), options_(options), gradient_(dim) {}

  T update(Input<T> x, T y) override { return this->run_one(x, y); }

  void run(const Batch<T>& whole) override {
    for (Index done = 0; done < whole.size(); done += std::ssize(errors_)) {
      const Batch<T> batch = whole.part(done, options_.block - held_);
      simd::dots<T>(batch.x, w_, batch.prediction);
      errors_.assign(batch.y.begin(), batch.y.end());
      simd::add_scaled<T>(errors_, T(-1), batch.prediction);
      simd::add_conjugate_rows<T>(gradient_, errors_, batch.x);
      held_ += batch.size();
      if (held_ < options_.block) continue;
      simd::add_scaled<T>(w_, T(RealOf<T>(options_.step)), gradient_);
      std::ranges::fill(gradient_, T{});
      held_ = 0;
    }
  }

  void follow(const Exchange& exchange) override {
    LinearFilter<T>::follow(exchange);
    exchange.apply<T>(gradient_);
  }
  void state(Archive& archive) override {
    LinearFilter<T>::state(archive);
    archive("gradient", gradient_);
    archive("held", held_, options_.block - 1);
  }

 private:
  Options options_;
  Vector<T> gradient_;
  Index held_ = 0;
  Vector<T> errors_;
};

}  // namespace kadapt
