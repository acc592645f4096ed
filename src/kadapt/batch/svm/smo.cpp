#include "kadapt/batch/svm/smo.hpp"

#include <array>
#include <numeric>
#include <utility>

#include "kadapt/core/errors.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/simd/solvers.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::svm {
namespace {

constexpr Index kFirstWorkingSet = 512;

/// The weights, and the slopes s = targets − K·β.
struct Point {
  Vector<double> beta;
  Vector<double> slopes;
};

/// SMO on a few variables, whose kernel rows are computed when first needed.
class WorkingSet {
 public:
  WorkingSet(const Gram& gram, const DualProblem& problem, const Point& point,
             Input<Index> variables, Matrix<double>& cache)
      : gram_(gram),
        cache_(cache),
        cached_(variables.size(), -1),
        scratch_(variables.size()),
        rising_(variables.size()) {
    if (cache_.dim() < gram.size()) cache_ = {};  // so that two are never held at once
    cache_.resize(0, gram.size());
    cache_.reserve(gram.size());
    for (const Index t : variables) {
      at_.beta.push_back(point.beta[t]);
      at_.slopes.push_back(point.slopes[t]);
      lower_.push_back(problem.lower[t]);
      upper_.push_back(problem.upper[t]);
      diagonal_.push_back(gram.diagonal(std::ssize(diagonal_)));
    }
    rise_bar_ = fall_bar_ = diagonal_;
    for (Index t = 0; t < gram.size(); ++t) {
      set_bars(t);
      rising_[t] = at_.slopes[t] + rise_bar_[t];
    }
  }

  const Point& point() const { return at_; }

  /// Returns the number of steps taken.
  Index optimise(double tolerance, Index most) {
    for (Index step = 0; step < most; ++step) {
      if (step % 4096 == 4095) stop_if_interrupted();
      const Index i = simd::argmax<double>(rising_);
      const double top = rising_[i];
      if (top == -kInfinity) return step;
      const Index first = row_of(i);
      simd::pair_gains<double>(scratch_, at_.slopes.data(), fall_bar_.data(), diagonal_.data(),
                               cache_[first].data(), top, diagonal_[i]);
      const Index j = simd::argmax<double>(scratch_);
      const double gap = top - at_.slopes[j];
      if (!(scratch_[j] > 0) || (gap < tolerance && widest_gap(top) < tolerance)) return step;

      const double curvature = std::max(diagonal_[i] + diagonal_[j] - 2 * cache_[first][j], 1e-12);
      const double rise_room = upper_[i] - at_.beta[i];
      const double fall_room = at_.beta[j] - lower_[j];
      const double move = std::min({gap / curvature, rise_room, fall_room});
      at_.beta[i] = move == rise_room ? upper_[i] : at_.beta[i] + move;
      at_.beta[j] = move == fall_room ? lower_[j] : at_.beta[j] - move;
      set_bars(i);
      set_bars(j);
      const Index second = row_of(j);
      simd::step_slopes<double>(at_.slopes, cache_[first].data(), cache_[second].data(), move,
                                rise_bar_.data(), rising_.data());
    }
    return most;
  }

 private:
  void set_bars(Index t) {
    rise_bar_[t] = at_.beta[t] < upper_[t] ? 0 : -kInfinity;
    fall_bar_[t] = at_.beta[t] > lower_[t] ? 0 : -kInfinity;
  }

  double widest_gap(double top) {
    simd::scaled_difference<double>(scratch_, fall_bar_, at_.slopes, 1);
    return top + scratch_[simd::argmax<double>(scratch_)];
  }

  /// Neighbours in the set tend to be needed together, and four rows cost little more than one.
  Index row_of(Index t) {
    constexpr Index kRowsAtOnce = 4;
    if (cached_[t] < 0) {
      const Index first = t / kRowsAtOnce * kRowsAtOnce;
      const Index count = std::min(kRowsAtOnce, gram_.size() - first);
      std::iota(&cached_[first], &cached_[first] + count, cache_.count());
      cache_.resize(cache_.count() + count, cache_.dim());
      gram_.tabulate(first, cache_.grid().rows(cached_[first], count));
    }
    return cached_[t];
  }

  const Gram& gram_;
  Matrix<double>& cache_;
  std::vector<Index> cached_;
  Point at_;
  Vector<double> lower_;
  Vector<double> upper_;
  Vector<double> diagonal_;
  /// 0 for a variable that can move that way, and −∞ for one that cannot.
  Vector<double> rise_bar_;
  Vector<double> fall_bar_;
  Vector<double> scratch_;
  Vector<double> rising_;
};

class Decomposition {
 public:
  Decomposition(const Gram& gram, const DualProblem& problem, const SolverOptions& options)
      : gram_(gram),
        problem_(problem),
        options_(options),
        count_(std::ssize(problem.targets)),
        at_{Vector<double>(count_), {problem.targets.begin(), problem.targets.end()}} {}

  DualSolution solve() {
    const auto largest =
        std::max<Index>(Index(std::sqrt(options_.cache_megabytes * 1e6 / sizeof(double))), 16);
    Index size = std::min(count_ <= 2 * kFirstWorkingSet ? count_ : kFirstWorkingSet, largest);
    DualSolution solution;
    Matrix<double> cache;
    for (Index visited = 0;; visited += size) {
      const auto [top, bottom] = rank_violators(size);
      if (std::isnan(top - bottom)) throw DataError("the kernel values overflow; scale the inputs");
      solution.converged = top - bottom < options_.tolerance;
      if (solution.converged || solution.iterations >= options_.most_iterations) {
        solution.intercept = intercept(top, bottom);
        break;
      }
      // Free variables that do not fit in one set keep undoing each other's progress.
      if (visited > 2 * count_) {
        size = std::min({std::max(size, free_count() + kFirstWorkingSet / 2), largest, count_});
        visited = 0;
      }
      choose_working_set(size);
      std::vector<Index> rows;
      for (const Index t : set_) rows.push_back(t % gram_.size());
      const Gram local = gram_.subset(rows);
      WorkingSet working(local, problem_, at_, set_, cache);
      const double tolerance = std::ssize(set_) == count_
                                   ? options_.tolerance
                                   : std::max(options_.tolerance, 0.1 * (top - bottom));
      solution.iterations += std::max<Index>(
          working.optimise(tolerance, options_.most_iterations - solution.iterations), 1);
      catch_up(working.point());
    }
    solution.weights.resize(gram_.size());
    for (Index t = 0; t < count_; ++t) solution.weights[t % gram_.size()] += at_.beta[t];
    return solution;
  }

 private:
  bool can_rise(Index t) const { return at_.beta[t] < problem_.upper[t]; }
  bool can_fall(Index t) const { return at_.beta[t] > problem_.lower[t]; }
  bool is_free(Index t) const { return can_rise(t) && can_fall(t); }
  Index free_count() const {
    Index count = 0;
    for (Index t = 0; t < count_; ++t) count += Index(is_free(t));
    return count;
  }

  /// Sorts the leading variables that would most like to rise and to fall; returns their slopes.
  std::pair<double, double> rank_violators(Index size) {
    for (auto& list : ranked_) list.clear();
    for (Index t = 0; t < count_; ++t) {
      if (std::isnan(at_.slopes[t])) return {kNaN, kNaN};
      if (can_rise(t)) ranked_[0].emplace_back(-at_.slopes[t], t);
      if (can_fall(t)) ranked_[1].emplace_back(at_.slopes[t], t);
    }
    for (auto& list : ranked_) {
      const auto end = list.begin() + std::min(size, std::ssize(list));
      if (end != list.end()) std::nth_element(list.begin(), end, list.end());
      std::sort(list.begin(), end);
    }
    return {ranked_[0].empty() ? -kInfinity : -ranked_[0][0].first,
            ranked_[1].empty() ? kInfinity : ranked_[1][0].first};
  }

  /// The worst violators, then the free variables, newest first, then the next worst.
  void choose_working_set(Index size) {
    // Last first, which breaks ties as LIBSVM does: an indefinite kernel has several optima.
    if (size == count_) {
      set_.resize(size);
      return std::iota(set_.rbegin(), set_.rend(), 0);
    }
    std::vector<Index> next;
    std::vector<bool> taken(count_);
    const auto take = [&](Index t, Index room) {
      if (std::ssize(next) >= room || taken[t]) return;
      taken[t] = true;
      next.push_back(t);
    };
    const auto take_violators = [&](Index room) {
      for (Index k = 0; k < count_ && std::ssize(next) < room; ++k) {
        for (const auto& list : ranked_) {
          if (k < std::ssize(list)) take(list[k].second, room);
        }
      }
    };
    take_violators(std::min(size / 2, kFirstWorkingSet / 2));
    for (const Index t : set_) {
      if (is_free(t)) take(t, size);
    }
    for (Index t = 0; size > kFirstWorkingSet && t < count_; ++t) {
      if (is_free(t)) take(t, size);
    }
    take_violators(size);
    set_ = std::move(next);
  }

  void catch_up(const Point& local) {
    std::vector<Index> rows;
    std::vector<double> changes;
    for (std::size_t k = 0; k < set_.size(); ++k) {
      const double change = local.beta[k] - std::exchange(at_.beta[set_[k]], local.beta[k]);
      if (change == 0) continue;
      rows.push_back(set_[k] % gram_.size());
      changes.push_back(change);
    }
    if (std::ssize(set_) < count_) {
      Vector<double> sums(gram_.size());
      gram_.add_rows(rows, changes, sums);
      for (Index first = 0; first < count_; first += gram_.size())
        simd::add_scaled<double>(Output<double>(at_.slopes).subspan(first), -1, sums);
    }
    for (std::size_t k = 0; k < set_.size(); ++k) at_.slopes[set_[k]] = local.slopes[k];
  }

  double intercept(double top, double bottom) const {
    double sum = 0;
    for (Index t = 0; t < count_; ++t) sum += is_free(t) ? at_.slopes[t] : 0;
    if (const Index free = free_count(); free > 0) return sum / double(free);
    return std::isinf(top) ? bottom : std::isinf(bottom) ? top : (top + bottom) / 2;
  }

  const Gram& gram_;
  const DualProblem& problem_;
  SolverOptions options_;
  Index count_;
  Point at_;
  std::array<std::vector<std::pair<double, Index>>, 2> ranked_;
  std::vector<Index> set_;
};

}  // namespace

void SolverOptions::describe(Fields& field) {
  field("tol", tolerance, above(0), "Largest violation of optimality at which to stop");
  field("max-iter", most_iterations, between(1, 1e15), "Most steps, for each pair of classes");
  field("cache-size", cache_megabytes, above(0).up_to(1e6), "Most megabytes of kernel values kept");
}

DualSolution solve_dual(const Gram& gram, const DualProblem& problem,
                        const SolverOptions& options) {
  return Decomposition(gram, problem, options).solve();
}

}  // namespace kadapt::svm
