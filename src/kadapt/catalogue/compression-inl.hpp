// Filter::compressed, for filter.cpp to instantiate.

#pragma once

#include <fmt/core.h>

#include "kadapt/batch/spikes/compression.hpp"
#include "kadapt/catalogue/filter.hpp"
#include "kadapt/kernel/kernel_filter.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

/// Whether the learner predicts Σ weightsᵢ·κ(centresᵢ, x) and nothing else, going by some centres.
template <Real T>
bool is_plain_sum(const Learner<T>& learner, Rows<double> centres, Input<double> weights,
                  const Kernel& kernel) {
  constexpr Index kTried = 16;
  if (centres.count == 0 || centres.count != std::ssize(weights)) return false;
  const Matrix<T> tried = copy_as<T>(centres.rows(0, std::min(kTried, centres.count)));
  Vector<T> predicted(tried.count());
  learner.predict({tried.grid(), {}, predicted});
  for (Index r = 0; r < tried.count(); ++r) {
    double sum = 0;
    double bulk = 0;
    for (Index i = 0; i < centres.count; ++i) {
      const double term = weights[i] * kernel(centres[i], centres[r]);
      sum += term;
      bulk += std::abs(term);
    }
    if (std::abs(sum - predicted[r]) > 1e3 * std::numeric_limits<T>::epsilon() * bulk) return false;
  }
  return true;
}

template <Scalar T>
Compressed<Filter<T>> Filter<T>::compressed(const CompressionOptions& options) const {
  guard_.require_sound();
  if constexpr (Complex<T>) {
    throw UsageError("only a filter of real data can be compressed");
  } else {
    const auto setting = [&](const char* key) {
      return settings().contains(key) ? settings().at(key) : Value();
    };
    const auto sigma = setting("sigma").number();
    const Matrix<double> old_centres = centres();
    const std::vector<T> narrow = weights();
    const Vector<double> old_weights(narrow.begin(), narrow.end());
    if (!sigma || setting("kernel") != "gaussian" ||
        old_centres.dim() != core_.current().scaler().dim() ||
        !is_plain_sum(learner(), old_centres.grid(), old_weights, {.sigma = *sigma})) {
      throw UsageError(
          fmt::format("this {} is not a trained sum of Gaussians of one width, as klms, nys-klms "
                      "or krls-t would be, so it cannot be compressed",
                      blueprint().entry().about.name));
    }
    const spikes::Compression found =
        spikes::compress(old_centres.grid(), old_weights, *sigma, options.most, options.tolerance);

    Settings kept{{"sigma", *sigma}};
    if (blueprint().taps() > 1) kept["taps"] = blueprint().taps();
    Filter small("klms", inputs_, kept, scaling_);
    small.delay_line_ = delay_line_;
    small.guard_ = guard_;
    auto& expansion =
        dynamic_cast<KernelFilter<T>&>(small.core_.settle_with(core_.current().scaler()));
    for (const spikes::Spike& centre : found.centres) {
      expansion.add_centre(Vector<T>(centre.position.begin(), centre.position.end()),
                           T(centre.amplitude));
    }
    return {std::move(small), found.relative_error};
  }
}

}  // namespace kadapt
