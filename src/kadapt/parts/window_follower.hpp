#pragma once

#include "kadapt/parts/learner.hpp"

namespace kadapt {

/// For a filter that needs consecutive windows of one signal: notices where the stream jumps, as it
/// does at a gap, and refuses rows that are not windows at all.
template <Scalar T>
class WindowFollower {
 public:
  explicit WindowFollower(Index dim) : last_(dim) {}

  bool is_next(Input<T> x) const { return std::equal(x.begin() + 1, x.end(), last_.begin()); }

  /// Takes the leading rows that follow one another, and returns how many. `jumped` is whether the
  /// first does not follow those before.
  Index take(Rows<T> x, bool& jumped) {
    constexpr Index kMostJumps = 8;
    jumped = !is_next(x[0]);
    if (jumped && jumps_ >= kMostJumps) {
      throw UsageError(
          "this filter needs consecutive windows of one signal, newest first: give it the signal, "
          "and set taps");
    }
    Index count = x.sliding() ? x.count : 1;
    while (count < x.count &&
           std::equal(x[count].begin() + 1, x[count].end(), x[count - 1].begin()))
      ++count;
    jumps_ = jumped && count == 1 ? jumps_ + 1 : 0;
    std::ranges::copy(x[count - 1], last_.begin());
    return count;
  }

  void state(Archive& archive) {
    archive("last window", last_);
    archive("jumps", jumps_);
  }

 private:
  Vector<T> last_;
  Index jumps_ = 0;  // in a row
};

}  // namespace kadapt
