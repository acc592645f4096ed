#include "kadapt/batch/spikes/slide.hpp"

#include "kadapt/core/interrupt.hpp"
#include "kadapt/linalg/cholesky.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt::spikes {
namespace {

class Slider {
 public:
  Slider(const Measurement& measurement, Spikes& spikes, Output<double> residual,
         const SlideOptions& options)
      : measurement_(measurement),
        spikes_(spikes),
        whole_(residual),
        options_(options),
        block_(1 + measurement.dim()) {}

  double run() {
    double gained = 0;
    double damping = 1e-6;
    for (int step = 0; step < options_.most_steps && !spikes_.empty(); ++step) {
      stop_if_interrupted();
      linearise();
      double gain = 0;
      for (int tries = 0; tries < 12; ++tries, damping *= 6) {
        if (!solve(damping)) continue;
        if (simd::dot<double>(step_, slopes_) / 2 <= options_.least_gain && tries == 0 &&
            damping < 1)
          return gained;
        gain = try_step();
        if (gain > 0) break;
      }
      if (gain <= 0) break;
      gained += gain;
      damping = std::max(damping / 6, 1e-12);
    }
    return gained;
  }

 private:
  /// Each spike's variables are its amplitude, then its position.
  void linearise() {
    const Index dim = measurement_.dim();
    const Index count = std::ssize(spikes_) * block_;
    patch_ = measurement_.patch_of(spikes_, kLongestMove);
    measurement_.gather(whole_, patch_, residual_);
    rows_.resize(count + dim, patch_.count());
    slopes_.resize(count + dim);
    curvatures_.assign(count, 0);
    for (Index at = 0; const Spike& spike : spikes_) {
      // The second derivatives land on the next spike's rows, and are used before those are filled.
      const Grid<double> own =
          rows_.grid().rows(at, options_.use_curvature ? block_ + dim : block_);
      measurement_.atoms(spike.position, patch_, own);
      simd::dots<double>(own, residual_, Output<double>(slopes_).subspan(at));
      slopes_[at] -= options_.penalty * sign(spike.amplitude);
      for (Index k = 1; k <= dim; ++k) {
        if (options_.use_curvature)
          curvatures_[at + k] = std::max(-spike.amplitude * slopes_[at + dim + k], 0.0);
        const double slope = spike.amplitude * slopes_[at + k];
        const Axis& axis = measurement_.axes()[k - 1];
        const bool pinned =
            !axis.periodic && spike.position[k - 1] == (slope > 0 ? axis.high : axis.low);
        slopes_[at + k] = pinned ? 0 : slope;
        simd::scale<double>(own[k], pinned ? 0 : spike.amplitude);
      }
      at += block_;
    }
    slopes_.resize(count);

    hessian_.resize(count, count);
    if (count <= 24) {
      for (Index i = 0; i < count; ++i)
        simd::dots<double>(rows_.grid().rows(i, count - i), rows_[i], hessian_[i].subspan(i));
    } else {
      columns_.resize(patch_.count(), count);
      simd::transpose<double>(columns_.grid(), rows_.grid().rows(0, count));
      hessian_.fill(0);
      simd::add_gram<double>(hessian_.grid(), columns_.grid());
    }
    for (Index i = 0; i < count; ++i) curvatures_[i] += hessian_[i][i];
  }

  bool solve(double damping) {
    for (Index i = 0; i < hessian_.count(); ++i)
      hessian_[i][i] = curvatures_[i] > 0 ? curvatures_[i] * (1 + damping) : 1;
    factor_.factor(hessian_.grid());
    if (factor_.size() < hessian_.count()) return false;
    step_ = slopes_;
    factor_.solve(step_);
    return true;
  }

  /// Takes the step if it helps, and returns what it gains.
  double try_step() {
    // It is cut short where an amplitude first reaches 0, or a spike would leave the patch.
    double share = 1;
    Index vanishing = -1;
    for (Index i = 0; i < std::ssize(spikes_); ++i) {
      const double to_zero = -spikes_[i].amplitude / step_[i * block_];
      if (options_.hold_signs && to_zero > 0 && to_zero <= share) {
        share = to_zero;
        vanishing = i;
      }
    }
    Spikes next = spikes_;
    change_.assign(patch_.count(), 0);
    atom_.resize(patch_.count());
    double saved = 0;
    for (Index i = 0; i < std::ssize(next); ++i) {
      Spike& spike = next[i];
      spike.amplitude = i == vanishing ? 0 : spike.amplitude + share * step_[i * block_];
      for (Index k = 0; k + 1 < block_; ++k) {
        const Axis& axis = measurement_.axes()[k];
        const double longest = kLongestMove * axis.resolution;
        spike.position[k] = axis.confined(
            spike.position[k] + std::clamp(share * step_[i * block_ + 1 + k], -longest, longest));
      }
      measurement_.atoms(spike.position, patch_, as_row(Output<double>(atom_)));
      simd::add_scaled<double>(change_, spike.amplitude, atom_);
      simd::add_scaled<double>(change_, -spikes_[i].amplitude, rows_[i * block_]);
      saved += std::abs(spikes_[i].amplitude) - std::abs(spike.amplitude);
    }
    const double gain = simd::dot<double>(change_, residual_) - simd::energy<double>(change_) / 2 +
                        options_.penalty * saved;
    if (!(gain > 0)) return 0;
    simd::add_scaled<double>(residual_, -1, change_);
    measurement_.scatter(residual_, patch_, whole_);
    std::erase_if(next, [](const Spike& spike) { return spike.amplitude == 0; });
    spikes_ = std::move(next);
    return gain;
  }

  static constexpr double kLongestMove = 0.5;

  const Measurement& measurement_;
  Spikes& spikes_;
  Output<double> whole_;
  SlideOptions options_;
  Index block_;
  Patch patch_;
  Vector<double> residual_;
  Matrix<double> rows_;
  Matrix<double> columns_;
  Matrix<double> hessian_;
  Vector<double> slopes_;
  Vector<double> curvatures_;
  Cholesky<double> factor_;
  Vector<double> step_;
  Vector<double> change_;
  Vector<double> atom_;
};

}  // namespace

double slide(const Measurement& measurement, Spikes& spikes, Output<double> residual,
             const SlideOptions& options) {
  return Slider(measurement, spikes, residual, options).run();
}

}  // namespace kadapt::spikes
