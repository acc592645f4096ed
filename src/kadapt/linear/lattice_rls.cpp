#include "kadapt/linear/lattice_rls.hpp"

#include <utility>

namespace kadapt {

template <Scalar T>
LatticeRls<T>::LatticeRls(Index dim, const Options& options)
    : options_(options),
      stages_(dim, {.forward_energy = options.reg, .backward_energy = options.reg}),
      follower_(dim) {
  require_within_limit("taps of a lattice", dim, limits::kMatrixSide);
}

template <Scalar T>
T LatticeRls<T>::update(Input<T> x, T y) {
  bool jumped = false;
  follower_.take(as_row(x), jumped);
  for (Index lag = jumped ? size() - 1 : 0; lag > 0; --lag) filter(stages_, x[lag]);

  // The energies never fall to nothing, as they would in silence or past a tone's two stages.
  const double floor = 0.1 * options_.reg;
  const double forget = options_.forget;
  W forward = x[0];
  W backward = x[0];
  W estimate{};
  double conversion = 1;
  for (Stage& s : stages_) {
    const W next_forward = forward - times(s.forward_gain, s.backward);
    const W next_backward = s.backward - times(s.backward_gain, forward);
    s.forward_energy = std::max(forget * s.forward_energy + s.conversion * squared(forward), floor);
    s.forward_gain +=
        times(conjugate(s.backward), next_forward) * (s.conversion / s.backward_energy);
    s.backward_gain += times(conjugate(forward), next_backward) * (s.conversion / s.forward_energy);

    const double kept = std::max(forget * s.backward_energy, floor);
    s.backward_energy = kept + conversion * squared(backward);
    const double rate = conversion / s.backward_energy;
    estimate += times(s.ladder, backward);
    s.ladder += times(conjugate(backward), W(y) - estimate) * rate;

    s.conversion = std::exchange(conversion, rate * kept);
    s.backward = std::exchange(backward, next_backward);
    forward = next_forward;
  }
  return T(estimate);
}

template <Scalar T>
auto LatticeRls<T>::filter(std::span<Stage> stages, W sample) -> W {
  W forward = sample;
  W backward = sample;
  W output{};
  for (Stage& s : stages) {
    output += times(s.ladder, backward);
    const W next_backward = s.backward - times(s.backward_gain, forward);
    forward -= times(s.forward_gain, s.backward);
    s.backward = std::exchange(backward, next_backward);
  }
  return output;
}

template <Scalar T>
void LatticeRls<T>::predict(const Batch<T>& batch) const {
  const bool continues = batch.size() > 0 && follower_.is_next(batch.x[0]);
  if (batch.size() > 1 || !continues) simd::dots<T>(batch.x, weights(), batch.prediction);
  if (!continues) return;
  std::vector<Stage> stages = stages_;
  batch.prediction[0] = T(filter(stages, batch.x[0][0]));
}

template <Scalar T>
auto LatticeRls<T>::backward_filters() const -> Matrix<W> {
  Matrix<W> filters(size(), size());
  Vector<W> forward(size());
  filters[0][0] = forward[0] = 1;
  for (Index m = 0; m + 1 < size(); ++m) {
    const Input<W> delayed = filters[m].first(m + 1);
    std::ranges::copy(delayed, &filters[m + 1][1]);
    simd::add_scaled<W>(filters[m + 1], -stages_[m].backward_gain, Input<W>(forward).first(m + 1));
    simd::add_scaled<W>(Output<W>(forward).subspan(1), -stages_[m].forward_gain, delayed);
  }
  return filters;
}

template <Scalar T>
std::vector<T> LatticeRls<T>::weights() const {
  const Matrix<W> filters = backward_filters();
  Vector<W> sum(size());
  for (Index m = 0; m < size(); ++m) simd::add_scaled<W>(sum, stages_[m].ladder, filters[m]);
  std::vector<T> weights;
  for (const W weight : sum) weights.emplace_back(weight);
  return weights;
}

template <Scalar T>
void LatticeRls<T>::set_weights(Input<T> weights) {
  const Matrix<W> filters = backward_filters();
  Vector<W> rest(weights.begin(), weights.end());
  for (Index m = size() - 1; m >= 0; --m) {
    stages_[m].ladder = rest[m];
    simd::add_scaled<W>(rest, -rest[m], filters[m]);
  }
}

template <Scalar T>
void LatticeRls<T>::state(Archive& archive) {
  constexpr Index kValues = 4 * kParts<T> + 3;
  static_assert(sizeof(Stage) == kValues * sizeof(double));
  archive("stages", Output<double>(reinterpret_cast<double*>(stages_.data()), size() * kValues));
  follower_.state(archive);
}

KADAPT_INSTANTIATE(LatticeRls);

}  // namespace kadapt
