#include "kadapt/parts/embedding.hpp"

#include "kadapt/core/errors.hpp"
#include "kadapt/core/limits.hpp"

namespace kadapt {
namespace {

constexpr Index kMostRows = 768;
/// Gathered rows stay in the second-level cache.
constexpr Index kMostValues = 1 << 15;
constexpr Index kMostHistory = 1 << 26;

}  // namespace

template <Scalar T>
Embedding<T>::Embedding(Index signals, const std::vector<Taps>& taps) : lines_(signals) {
  for (const auto& [signal, lags] : taps) {
    dim_ += std::ssize(lags);
    require_within_limit("inputs per row", dim_, limits::kInputs);
    for (std::size_t i = 0; i < lags.size(); ++i) {
      if (i == 0 || lags[i] != lags[i - 1] + 1) runs_.push_back({signal, lags[i], 0});
      ++runs_.back().length;
      lines_[signal].depth = std::max(lines_[signal].depth, lags[i]);
    }
  }
  const Index widest = std::max({is_one_window() ? 1 : dim_, signals, Index(1)});
  block_rows_ = std::clamp<Index>(kMostValues / widest / 48 * 48, 48, kMostRows);
  Index history = 0;
  for (const Line& line : lines_) history += line.depth;
  require_within_limit("samples of history", history, kMostHistory);
  for (Line& line : lines_) {
    line.head = std::max(block_rows_, line.depth);
    line.values.resize(line.head + line.depth + 1);
  }
}

template <Scalar T>
Index Embedding<T>::depth() const {
  Index deepest = 0;
  for (const Line& line : lines_) deepest = std::max(deepest, line.depth);
  return deepest;
}

template <Scalar T>
Rows<T> Embedding<T>::push(Rows<T> inputs, Input<T> targets) {
  const Index count = inputs.count;
  for (Index j = 0; j < inputs.dim; ++j) shift_in(lines_[j], inputs.data + j, inputs.stride, count);
  if (!targets.empty()) shift_in(lines_[inputs.dim], targets.data(), 1, count);

  const auto window = [&](const Run& run) {
    const Line& line = lines_[run.signal];
    return Rows<T>{&line.values[line.head + count - 1 + run.lag], count, run.length, -1};
  };
  if (is_one_window()) return window(runs_[0]);
  rows_.resize(count, dim_);
  for (Index at = 0; const Run& run : runs_) {
    const Rows<T> from = window(run);
    const Grid<T> to = rows_.grid().columns(at, run.length);
    for (Index i = 0; i < count; ++i) {
      if (run.length == 1) {
        to[i][0] = from[i][0];
      } else {
        std::ranges::copy(from[i], to[i].begin());
      }
    }
    at += run.length;
  }
  return rows_.grid();
}

template <Scalar T>
void Embedding<T>::shift_in(Line& line, const T* samples, Index stride, Index count) {
  if (line.head < count) {
    const auto history = line.values.begin() + line.head;
    std::copy_backward(history, history + line.depth + 1, line.values.end());
    line.head = std::ssize(line.values) - line.depth - 1;
  }
  T* to = line.values.data() + line.head - 1;
  for (Index i = 0; i < count; ++i) to[-i] = samples[i * stride];
  line.head -= count;
}

template <Scalar T>
void Embedding<T>::clear() {
  for (Line& line : lines_) std::ranges::fill(line.values, T{});
}

template <Scalar T>
void Embedding<T>::state(Archive& archive) {
  for (Line& line : lines_) archive("history", Output<T>(&line.values[line.head], line.depth + 1));
}

KADAPT_INSTANTIATE(Embedding);

}  // namespace kadapt
