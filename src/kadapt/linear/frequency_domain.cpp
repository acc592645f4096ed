#include "kadapt/linear/frequency_domain.hpp"

#include <bit>

#include "kadapt/simd/elementwise.hpp"
#include "kadapt/simd/spectra.hpp"

namespace kadapt {
namespace {

/// How many taps of the filter one complex tap stands for.
template <Scalar T>
constexpr Index kPacked = Real<T> ? 2 : 1;

}  // namespace

void FrequencyDomainOptions::describe(Fields& field) {
  field("step", step, above(0).up_to(1), "Share of each block's error learned");
  describe_guard(field, eps);
  field("block", block, between(Fourier<float>::kSmallest / 2.0, 16384),
        "Samples between changes of the weights; a power of two");
  Fields::require(std::has_single_bit(std::size_t(block)), "block must be a power of two");
}

template <Scalar T>
FrequencyDomainNlms<T>::FrequencyDomainNlms(Index dim, const Options& options)
    : LinearFilter<T>(dim),
      options_(options),
      block_(options.block),
      partitions_(round_up(dim, kPacked<T> * block_) / (kPacked<T> * block_)),
      fourier_(2 * block_),
      follower_(dim),
      history_((kPacked<T> * partitions_ + 2) * block_),
      errors_(block_),
      power_(2 * block_),
      inputs_(partitions_, 4 * block_),
      spectra_(partitions_, 4 * block_),
      tail_(block_),
      work_(4 * block_),
      gradient_(4 * block_),
      rates_(2 * block_) {}

template <Scalar T>
void FrequencyDomainNlms<T>::run(const Batch<T>& whole) {
  const Index head = std::min(block_, this->size());
  for (Index done = 0; done < whole.size();) {
    bool jumped = false;
    const Batch<T> batch =
        whole.part(done, follower_.take(whole.part(done, block_ - filled_).x, jumped));
    if (jumped) restart_from(batch.x[0]);
    simd::dots<T>(batch.x.columns(0, head), w_, batch.prediction);
    T* const current = &history_[history_.size() - block_];
    for (Index i = 0; i < batch.size(); ++i, ++filled_) {
      current[filled_] = batch.x[i][0];
      errors_[filled_] = batch.y[i] - (batch.prediction[i] += tail_[filled_]);
    }
    if (filled_ == block_) finish_block();
    done += batch.size();
  }
}

template <Scalar T>
void FrequencyDomainNlms<T>::restart_from(Input<T> x) {
  std::ranges::fill(history_, T{});
  std::copy(x.begin() + 1, x.end(), history_.rbegin() + block_);
  filled_ = 0;
  transform_history();
}

template <Scalar T>
void FrequencyDomainNlms<T>::finish_block() {
  std::shift_left(history_.begin(), history_.end(), block_);
  filled_ = 0;
  newest_ = (newest_ + partitions_ - 1) % partitions_;
  transform_input(0, input_spectrum(0));
  adapt();
  transform_weights();
  predict_tail();
}

template <Scalar T>
void FrequencyDomainNlms<T>::adapt() {
  const Index n = fourier_.size();
  // The power at each frequency rises at once but falls slowly. A floor under it keeps a tone's
  // leakage from meeting enormous steps at the frequencies beside it.
  std::ranges::fill(rates_, R{});
  for (Index p = 0; p < partitions_; ++p)
    simd::add_spectral_power<R>(rates_.data(), inputs_[p].data(), n);
  for (Index k = 0; k < n; ++k)
    rates_[k] = power_[k] = std::max(rates_[k], R(0.8) * power_[k] + R(0.2) * rates_[k]);
  const R floor = R(0.02) * simd::raise_to<R>(rates_, 0) / R(n);
  simd::reciprocals<R>(rates_, rates_, floor + R(2 * options_.eps), R(2 * options_.step) / R(n));

  std::ranges::fill(work_, R{});
  for (Index t = 0; t < block_; ++t) {
    work_[block_ + t] = std::real(errors_[t]);
    work_[n + block_ + t] = std::imag(errors_[t]);
  }
  fourier_.forward(work_.data());
  for (const Output<R> part : {Output<R>(work_).first(n), Output<R>(work_).last(n)})
    simd::multiply_each<R>(part, part, rates_);

  for (Index p = 0; p < partitions_; ++p) {
    std::ranges::fill(gradient_, R{});
    simd::add_spectral_product<R>(gradient_.data(), input_spectrum(p).data(), work_.data(), n,
                                  true);
    fourier_.inverse(gradient_.data());
    if constexpr (Real<T>) {
      for (const Index part : {0, 1}) {
        const Index first = std::min((part * partitions_ + p) * block_, this->size());
        const Index count = std::min(block_, this->size() - first);
        simd::add_scaled<R>(Output<R>(w_).subspan(first), 1,
                            Input<R>(gradient_).subspan(part * n, count));
      }
    } else {
      for (Index t = 0; t < std::min(block_, this->size() - p * block_); ++t)
        w_[p * block_ + t] += T(gradient_[t], gradient_[n + t]);
    }
  }
}

template <Scalar T>
void FrequencyDomainNlms<T>::transform_input(Index age, Output<R> spectrum) {
  const Index n = fourier_.size();
  const T* blocks = &history_[history_.size() - (age + 1) * block_ - n];
  for (Index t = 0; t < n; ++t) {
    spectrum[t] = std::real(blocks[t]);
    spectrum[n + t] = Real<T> ? -std::real(blocks[t - partitions_ * block_]) : std::imag(blocks[t]);
  }
  fourier_.forward(spectrum.data());
}

template <Scalar T>
void FrequencyDomainNlms<T>::transform_history() {
  newest_ = 0;
  for (Index age = 0; age < partitions_; ++age) transform_input(age, inputs_[age]);
  predict_tail();
}

// The very first block of taps is left out: it acts in the time domain.
template <Scalar T>
void FrequencyDomainNlms<T>::transform_weights() {
  const Index n = fourier_.size();
  spectra_.fill(0);
  for (Index first = block_; first < this->size(); first += block_) {
    const Index p = first / block_;
    const Output<R> spectrum = spectra_[p % partitions_];
    for (Index t = 0; t < std::min(block_, this->size() - first); ++t) {
      spectrum[p / partitions_ * n + t] = std::real(w_[first + t]);
      if constexpr (Complex<T>) spectrum[n + t] = w_[first + t].imag();
    }
  }
  for (Index p = 0; p < partitions_; ++p) fourier_.forward(spectra_[p].data());
}

// Partition 0 meets the current block, of which only the delayed, imaginary part matters: that is
// already in the history.
template <Scalar T>
void FrequencyDomainNlms<T>::predict_tail() {
  const Index n = fourier_.size();
  std::ranges::fill(work_, R{});
  if constexpr (Real<T>) {
    transform_input(-1, gradient_);
    simd::add_spectral_product<R>(work_.data(), gradient_.data(), spectra_[0].data(), n, false);
  }
  for (Index p = 1; p < partitions_; ++p) {
    simd::add_spectral_product<R>(work_.data(), input_spectrum(p - 1).data(), spectra_[p].data(), n,
                                  false);
  }
  fourier_.inverse(work_.data());
  const Grid<R> parts = as_real(as_column(Output<T>(tail_)));
  for (Index part = 0; part < kParts<T>; ++part) {
    for (Index t = 0; t < block_; ++t) parts[t][part] = work_[part * n + block_ + t] * (1 / R(n));
  }
}

template <Scalar T>
void FrequencyDomainNlms<T>::set_weights(Input<T> weights) {
  LinearFilter<T>::set_weights(weights);
  transform_weights();
  predict_tail();
}

template <Scalar T>
void FrequencyDomainNlms<T>::state(Archive& archive) {
  LinearFilter<T>::state(archive);
  follower_.state(archive);
  archive("history", history_);
  archive("errors", errors_);
  archive("filled", filled_, block_ - 1);
  archive("power", power_);
  if (!archive.loading()) return;
  transform_weights();
  transform_history();
}

KADAPT_INSTANTIATE(FrequencyDomainNlms);

}  // namespace kadapt
