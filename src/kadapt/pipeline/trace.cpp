#include "kadapt/pipeline/trace.hpp"

#include <numbers>
#include <numeric>

namespace kadapt {
namespace {

constexpr std::size_t kMostBins = 400;
constexpr std::size_t kLatestRows = 200;

Trace::Bin merged(const Trace::Bin& a, const Trace::Bin& b) {
  return {b.end,
          a.scored + b.scored,
          a.error + b.error,
          a.linear_error + b.linear_error,
          std::min(a.low, b.low),
          std::max(a.high, b.high),
          b.size};
}

}  // namespace

Trace::Trace(Index parts, Index skip)
    : parts_(parts), skip_(skip), segments_(2, kSegment), power_(2, kSegment) {}

void Trace::add(const Chunk& chunk, const Answers& answers, Index size) {
  for (Index i = 0; i < chunk.size(); ++i, ++rows_) {
    if (rows_ % width_ == 0) bins_.emplace_back();
    Bin& bin = bins_.back();
    bin.end = rows_ + 1;
    bin.size = size;
    const auto prediction = value_at(answers.prediction, i, parts_);
    const auto target = chunk.targets.empty() ? kNaN : value_at(chunk.targets, i, parts_);
    if (answers.whole[i] != 0 && is_finite(target)) {
      ++bin.scored;
      bin.error += squared(target - prediction);
      bin.linear_error += squared(target - value_at(answers.linear, i, parts_));
      bin.low = std::min(bin.low, target.real());
      bin.high = std::max(bin.high, target.real());
      if (rows_ >= skip_) add_to_spectra(target, target - prediction);
    }
    if (i + Index(kLatestRows) >= chunk.size())
      latest_.push_back({rows_ + 1, target.real(), prediction.real()});
    if (latest_.size() > kLatestRows) latest_.pop_front();

    if (bins_.size() == kMostBins && bin.end % width_ == 0) {
      for (std::size_t b = 0; b < kMostBins / 2; ++b)
        bins_[b] = merged(bins_[2 * b], bins_[2 * b + 1]);
      bins_.resize(kMostBins / 2);
      width_ *= 2;
    }
  }
}

// A long run is sampled: a segment stands for the pause after it as well.
void Trace::add_to_spectra(std::complex<double> target, std::complex<double> error) {
  if (pause_ > 0) {
    --pause_;
    return;
  }
  segments_[0][filled_] = target;
  segments_[1][filled_] = error;
  if (++filled_ < kSegment) return;
  filled_ = 0;
  pause_ = std::max<Index>(width_ - kSegment, 0);
  // The start, where the model knows nothing, would otherwise drown the rest.
  if (rows_ < 2 * kSegment + skip_ && weight_ > 0) {
    power_.fill(0);
    weight_ = 0;
  }
  const auto weight = double(kSegment + pause_);
  weight_ += weight;
  for (const Index signal : {0, 1}) {
    const auto values = segments_[signal];
    const auto mean = std::reduce(values.begin(), values.end()) / double(kSegment);
    Vector<double> parts(2 * kSegment);
    for (Index t = 0; t < kSegment; ++t) {
      const auto value =
          (values[t] - mean) * squared(std::sin(std::numbers::pi * double(t) / kSegment));
      parts[t] = value.real();
      parts[kSegment + t] = value.imag();
    }
    fourier_.forward(parts.data());
    for (Index k = 0; k < kSegment; ++k) {
      const Index at = fourier_.position(k);
      power_[signal][k] += weight * (squared(parts[at]) + squared(parts[kSegment + at]));
    }
  }
}

std::vector<double> Trace::mean_power(Index signal) const {
  constexpr double kWindowEnergy = 0.375 * kSegment;
  std::vector<double> power;
  if (weight_ == 0) return power;
  for (const double total : power_[signal]) power.push_back(total / (weight_ * kWindowEnergy));
  return power;
}

}  // namespace kadapt
