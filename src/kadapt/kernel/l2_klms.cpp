#include "kadapt/kernel/l2_klms.hpp"

#include <numbers>

namespace kadapt {

void L2KlmsOptions::describe(Fields& field) {
  MultikernelOptions::describe(field);
  field("coherences", coherences, between(0, 1), "Admission bound for each width, or one for all");
  field("threshold", threshold, at_least(0), "A finer width needs e² above this times ŷ²");
  describe_select(field, select);
  field("reg", reg, at_least(0).below(1),
        "Share of the identity mixed into the centres' Gram matrix");
  if (field.given("reg")) jitter = 0;
  field("jitter", jitter, at_least(0),
        "The same as a share of the diagonal, so free of units; 0 if reg is set");
  field("eps", eps, at_least(0), "Guard in the normalisation");
  field("margin", margin, at_least(0), "Errors this small are ignored");
  field("base-sigma", base_sigma, at_least(0), "Width taken out of every product; 0 is plain L²");
  Fields::require(coherences.size() == 1 || coherences.size() == sigmas.size(),
                  "give one coherence, or one for each of sigmas");
  Fields::require(!field.given("sigmas") || base_sigma <= std::ranges::min(sigmas),
                  "base-sigma must be at most the least of sigmas");
  coherences.resize(sigmas.size(), coherences[0]);
}

template <Scalar T>
L2Klms<T>::L2Klms(Index dim, const Options& options)
    : options_(options),
      dim_(double(dim * kParts<T>)),
      unit_(std::pow(2 * std::numbers::pi * squared(options.sigmas[0]), -dim_ / 2)) {
  for (const double sigma : options.sigmas)
    levels_.emplace_back(dim, Kernel{.sigma = sigma}, options.budget);
}

template <Scalar T>
T L2Klms<T>::update(Input<T> x, T y) {
  T estimate{};
  for (Expansion<T>& level : levels_) estimate += level.next(x);
  T error = y - estimate;
  if (const Index p = level_for(error, estimate); p >= 0) {
    if (at_budget()) {
      Expansion<T>& oldest = levels_[levels_by_age_.front()];
      error += oldest.weights()[0] * oldest.similarities()[0];
      oldest.erase(0);
      levels_by_age_.erase(levels_by_age_.begin());
    }
    levels_[p].append(T{});
    levels_by_age_.push_back(p);
  }
  project(shrunk(error, R(options_.margin)));
  return estimate;
}

template <Scalar T>
Index L2Klms<T>::level_for(T error, T estimate) {
  if (size() == 0) return 0;
  const Index count =
      squared(error) > options_.threshold * squared(estimate) ? std::ssize(levels_) : 1;
  for (Index p = 0; p < count; ++p) {
    double coherence = 0;
    for (Index q = 0; q < std::ssize(levels_); ++q) {
      const double norms = std::sqrt(product(0, p, p)) * std::sqrt(product(0, q, q));
      coherence = std::max(coherence, product(levels_[q].nearest().squared_distance, p, q) / norms);
    }
    if (coherence < options_.coherences[p]) return p;
  }
  return -1;
}

template <Scalar T>
void L2Klms<T>::project(T error) {
  const auto height = [&](Index p) { return density(0, squared(options_.sigmas[p])); };
  scores_.assign(size(), 0);
  for (Index p = 0, at = 0; p < std::ssize(levels_); at += levels_[p++].size()) {
    simd::add_scaled<R>(Output<R>(scores_).subspan(at),
                        R(height(p) / std::sqrt(product(0, p, p) / product(0, 0, 0))),
                        levels_[p].similarities());
  }
  chosen_.clear();
  take_largest<R>(scores_, options_.select, chosen_);
  members_.clear();
  h_.clear();
  for (Index i : chosen_) {
    Index p = 0;
    for (; i >= levels_[p].size(); ++p) i -= levels_[p].size();
    members_.emplace_back(p, i);
    h_.push_back(height(p) * levels_[p].similarities()[i]);
  }

  const auto gram = [&](Index a, Index b) {
    const auto [p, i] = members_[a];
    const auto [q, j] = members_[b];
    return (1 - options_.reg) * (a == b ? 1 + options_.jitter : 1) *
           product(simd::squared_distance<R>(levels_[p].centres()[i], levels_[q].centres()[j]), p,
                   q);
  };
  z_ = h_;
  system_.solve(gram, ratio(options_.reg, unit_), z_);
  const double rate = ratio(options_.step, ratio(options_.eps, unit_) + simd::dot<double>(h_, z_));
  for (std::size_t a = 0; a < members_.size(); ++a) {
    const auto [p, i] = members_[a];
    levels_[p].free_weights()[i] += R(rate * z_[a] * height(p)) * error;
  }
}

template <Scalar T>
double L2Klms<T>::density(double squared_distance, double variance) const {
  return std::exp(
      -(dim_ * std::log(variance / squared(options_.sigmas[0])) + squared_distance / variance) / 2);
}

template <Scalar T>
double L2Klms<T>::product(double squared_distance, Index p, Index q) const {
  return density(squared_distance, squared(options_.sigmas[p]) + squared(options_.sigmas[q]) -
                                       squared(options_.base_sigma));
}

template <Scalar T>
void L2Klms<T>::predict(const Batch<T>& batch) const {
  std::ranges::fill(batch.prediction, T{});
  Vector<T> values(batch.size());
  for (const Expansion<T>& level : levels_) {
    level.evaluate(batch.x, values);
    simd::add_scaled<T>(batch.prediction, T(1), values);
  }
}

template <Scalar T>
std::vector<T> L2Klms<T>::weights() const {
  std::vector<T> all;
  for (const Expansion<T>& level : levels_)
    all.insert(all.end(), level.weights().begin(), level.weights().end());
  return all;
}

template <Scalar T>
void L2Klms<T>::set_weights(Input<T> weights) {
  for (Expansion<T>& level : levels_) {
    level.set_weights(weights.first(level.size()));
    weights = weights.subspan(level.size());
  }
}

template <Scalar T>
Matrix<double> L2Klms<T>::centres() const {
  Matrix<double> all(size(), Index(dim_));
  for (Index at = 0; const Expansion<T>& level : levels_) {
    convert<double, R>(all.grid().rows(at, level.size()), level.centres().rows());
    at += level.size();
  }
  return all;
}

template <Scalar T>
void L2Klms<T>::state(Archive& archive) {
  levels_by_age_.resize(archive.size("ages", size(), options_.budget, sizeof(Index)));
  for (Index& level : levels_by_age_) archive("level", level, std::ssize(levels_) - 1);
  for (Index p = 0; p < std::ssize(levels_); ++p) {
    levels_[p].state(archive);
    Archive::require(std::ranges::count(levels_by_age_, p) == levels_[p].size(), "ages");
  }
}

KADAPT_INSTANTIATE(L2Klms);

}  // namespace kadapt
