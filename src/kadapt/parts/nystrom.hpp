#pragma once

#include <optional>

#include "kadapt/parts/basis.hpp"
#include "kadapt/parts/learner.hpp"

namespace kadapt {

enum class LandmarkRule { online, kmeans, farthest, uniform, first };

struct NystromOptions {
  Kernel kernel{};
  Index budget = 256;
  LandmarkRule landmarks = LandmarkRule::online;
  double radius = 0;
  Index seed = 1;
  /// Added to the diagonal of K, as a share of it; in single precision, at least 2e-5.
  double jitter = 1e-10;
  /// The least novelty, as a share of κ(x, x), for which an input becomes a landmark.
  double threshold = 0;
  /// Whether `advance` stops at a row that has become a landmark.
  bool stops_at_admission = false;

  void describe(Fields& field, Index least_budget = 1);
};

/// Nyström features z(x) = L⁻¹·k(x) over at most `budget` landmarks, so that z(a)ᵀz(b) ≈ κ(a, b).
///
/// While there is room, an input that the landmarks cannot represent joins them. A full set gives
/// up a landmark for an input that would serve better: always under the `online` rule, and under
/// the others only once the inputs have moved to where the landmarks are not.
template <Real R>
class Nystrom {
 public:
  using Block = typename Basis<R>::Block;
  static constexpr Index kBlockRows = 48;

  Nystrom(Index dim, const NystromOptions& options);

  Index size() const { return basis_.size(); }
  Index budget() const { return options_.budget; }
  const Basis<R>& basis() const { return basis_; }

  bool wants_preview() const;
  void preview(Rows<R> x);

  /// Features for the leading rows of x, each as of the moment when that row is learned. They are
  /// `budget` wide and last until the next call. Call `exchange` once they have been learned.
  Rows<R> advance(Rows<R> x);
  /// Carries out the exchange of landmarks, if any, at which `advance` stopped.
  std::optional<Exchange> exchange();

  void state(Archive& archive);

 private:
  /// The share of φ(x) that lies outside the landmarks' span.
  double novelty(Input<R> x, Input<R> z) const;
  bool admit(Input<R> x);
  /// The landmark to give up for an input of this novelty, or -1.
  Index victim_for(double novelty);
  bool may_exchange(double novelty);

  NystromOptions options_;
  R jitter_;
  Basis<R> basis_;
  Vector<double> last_used_;  // the row at which each landmark was last the nearest
  Index rows_ = 0;
  Index rows_full_ = 0;
  double recent_novelty_ = 0;
  double slow_novelty_ = 0;
  double settled_novelty_ = 1;
  Index unsettled_until_ = 0;
  // Scratch
  Block block_;
  Vector<R> z_;
  Input<R> newcomer_;
  Index victim_ = -1;
  Index stopped_at_ = -2 * kBlockRows;
  Index most_redundant_ = -1;
  double least_novelty_ = 0;
  double next_idle_check_ = 0;
  std::vector<Rotation<double>> rotations_;
};

}  // namespace kadapt
