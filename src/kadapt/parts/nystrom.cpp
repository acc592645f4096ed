#include "kadapt/parts/nystrom.hpp"

#include <utility>

#include "kadapt/parts/landmarks.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {
namespace {

/// A newcomer must be this many times as novel as the landmark that it replaces. Each exchange then
/// multiplies det K, so they die out on a steady stream.
constexpr double kExchangeMargin = 8;
/// A landmark is idle after this many rows per landmark without being the nearest. It is given up
/// only while the inputs are, on average, at least `kStrainedNovelty` novel.
constexpr Index kIdleRounds = 8;
constexpr double kStrainedNovelty = 0.01;
/// The inputs have moved when their recent novelty is this far above its settled level.
constexpr double kMovedNovelty = 0.25;
constexpr Index kRecentRows = 32;

}  // namespace

void NystromOptions::describe(Fields& field, Index least_budget) {
  kernel.describe(field);
  field("budget", budget, between(double(least_budget), limits::kMatrixSide), "Most landmarks");
  field("landmarks", landmarks, {"online", "kmeans", "farthest", "uniform", "first"},
        "How landmarks are chosen; kmeans, farthest and uniform look at the warm-up rows");
  field("radius", radius, at_least(0), "Least distance between online landmarks",
        0.1 * follows::kWidth);
  if (landmarks != LandmarkRule::online) field.untunable();
  field("seed", seed, between(0, 1e15), "Seed of the random choices");
}

template <Real R>
Nystrom<R>::Nystrom(Index dim, const NystromOptions& options)
    : options_(options),
      jitter_(R(std::max(options.jitter, std::same_as<R, float> ? 2e-5 : 0))),
      basis_(dim, options.kernel),
      block_(options.budget) {}

template <Real R>
bool Nystrom<R>::wants_preview() const {
  return options_.landmarks != LandmarkRule::online && options_.landmarks != LandmarkRule::first;
}

template <Real R>
void Nystrom<R>::preview(Rows<R> x) {
  if (!wants_preview() || budget() == 0) return;
  const Matrix<R> chosen =
      options_.landmarks == LandmarkRule::kmeans    ? landmarks::kmeans(x, budget(), options_.seed)
      : options_.landmarks == LandmarkRule::uniform ? landmarks::uniform(x, budget(), options_.seed)
                                                    : landmarks::farthest(x, budget());
  for (Index i = 0; i < chosen.count(); ++i) admit(chosen[i]);
}

template <Real R>
Rows<R> Nystrom<R>::advance(Rows<R> x) {
  // Stopping early wastes the rest of a block, so blocks are short while that is frequent.
  const bool calm = rows_ > stopped_at_ + 2 * kBlockRows;
  x.count = std::min(x.count, calm ? kBlockRows : simd::strip_width<R>());
  basis_.project(x, block_);
  const bool online = options_.landmarks == LandmarkRule::online;
  for (Index i = 0; i < x.count && budget() > 0; ++i) {
    const Nearest nearest = block_.nearest(i);
    ++rows_;
    if (nearest.centre >= 0) last_used_[nearest.centre] = double(rows_);
    const double unexplained = novelty(x[i], block_.coordinates()[i].first(size()));
    const bool eligible =
        unexplained > std::max<double>(4 * jitter_, size() > 0 ? options_.threshold : 0) &&
        !(online && nearest.within(options_.radius));
    if (size() < budget()) {
      if (!eligible || !admit(x[i])) continue;
      basis_.extend(block_, i, z_);
      if (!options_.stops_at_admission) continue;
      stopped_at_ = rows_;
      return block_.coordinates().rows(0, i + 1);
    } else if (may_exchange(unexplained) && eligible) {
      victim_ = victim_for(unexplained);
      if (victim_ >= 0) {
        newcomer_ = x[i];
        return block_.coordinates().rows(0, i + 1);
      }
    }
  }
  return block_.coordinates();
}

template <Real R>
std::optional<Exchange> Nystrom<R>::exchange() {
  if (victim_ < 0) return std::nullopt;
  const Index victim = std::exchange(victim_, -1);
  stopped_at_ = rows_;
  rotations_.reserve(budget());
  rotations_.clear();
  for (const auto [c, s] : basis_.remove(victim)) rotations_.push_back({c, s});
  last_used_.erase(last_used_.begin() + victim);
  admit(newcomer_);
  return Exchange{victim, rotations_};
}

template <Real R>
double Nystrom<R>::novelty(Input<R> x, Input<R> z) const {
  const R whole = basis_.kernel().self(x);
  return whole > 0 ? std::max(1 - double(simd::energy<R>(z)) / whole, 0.0) : 0;
}

// Projects x afresh, so that the factor does not depend on how the stream was cut into blocks.
template <Real R>
bool Nystrom<R>::admit(Input<R> x) {
  basis_.project(x, z_);
  const double unexplained = novelty(x, z_);
  if (unexplained <= 2 * jitter_) return false;
  basis_.append(x, z_, basis_.kernel().self(x) * (R(unexplained) + jitter_));
  last_used_.push_back(double(rows_));
  most_redundant_ = -1;
  return true;
}

template <Real R>
bool Nystrom<R>::may_exchange(double novelty) {
  const Index round = std::max(kIdleRounds * budget(), 8 * kRecentRows);
  ++rows_full_;
  recent_novelty_ += (novelty - recent_novelty_) / double(std::min(rows_full_, kRecentRows));
  if (options_.landmarks == LandmarkRule::online) return true;

  slow_novelty_ += (novelty - slow_novelty_) / double(std::min(rows_full_, round));
  if (rows_full_ <= kRecentRows) settled_novelty_ = slow_novelty_;
  if (rows_full_ >= round) settled_novelty_ = std::min(settled_novelty_, slow_novelty_);
  const bool moved =
      recent_novelty_ > settled_novelty_ + kMovedNovelty || recent_novelty_ > 1 - kStrainedNovelty;
  if (moved) unsettled_until_ = rows_ + 2 * round;
  return rows_ < unsettled_until_;
}

template <Real R>
Index Nystrom<R>::victim_for(double novelty) {
  if (most_redundant_ < 0) {
    const Input<R> inverse = basis_.inverse_diagonal();
    most_redundant_ = simd::argmax<R>(inverse);
    const R whole = basis_.kernel().self(basis_.centres()[most_redundant_]);
    least_novelty_ = 1 / (double(inverse[most_redundant_]) * whole);
  }
  if (novelty > kExchangeMargin * least_novelty_) return most_redundant_;

  if (recent_novelty_ < kStrainedNovelty || novelty < recent_novelty_) return -1;
  if (double(rows_) < next_idle_check_) return -1;
  const Index idlest = simd::argmin<double>(last_used_);
  next_idle_check_ = last_used_[idlest] + double(kIdleRounds * budget());
  return double(rows_) >= next_idle_check_ ? idlest : -1;
}

template <Real R>
void Nystrom<R>::state(Archive& archive) {
  basis_.state(archive, budget());
  last_used_.resize(size());
  archive("last used", last_used_);
  archive("rows", rows_);
  archive("rows full", rows_full_);
  archive("recent novelty", recent_novelty_);
  archive("slow novelty", slow_novelty_);
  archive("settled novelty", settled_novelty_);
  archive("unsettled until", unsettled_until_);
}

template class Nystrom<float>;
template class Nystrom<double>;

}  // namespace kadapt
