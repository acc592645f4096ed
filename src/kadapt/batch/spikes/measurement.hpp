#pragma once

#include <array>
#include <vector>

#include "kadapt/core/matrix.hpp"

namespace kadapt::spikes {

struct Spike {
  double amplitude = 0;
  std::vector<double> position;
};
using Spikes = std::vector<Spike>;

/// A box of samples. Fewer than three axes are the last ones, with a leading size of 1.
struct Patch {
  std::array<Index, 3> low{};
  std::array<Index, 3> size{1, 1, 1};

  Index count() const { return size[0] * size[1] * size[2]; }
};

/// One axis of the space that spikes lie in.
struct Axis {
  double low = -kInfinity;
  double high = kInfinity;
  bool periodic = false;
  /// The distance within which two spikes look much alike.
  double resolution = 1;

  double confined(double position) const;
  double gap(double a, double b) const;
};

/// The linear map Φ from spikes to real samples: Σ aᵢ·ϕ(xᵢ).
class Measurement {
 public:
  Measurement() = default;
  Measurement(const Measurement&) = delete;
  Measurement& operator=(const Measurement&) = delete;
  virtual ~Measurement() = default;

  const std::vector<Axis>& axes() const { return axes_; }
  Index dim() const { return std::ssize(axes_); }
  const Patch& whole() const { return whole_; }
  /// In units of the resolution.
  double distance(const Spike& a, const Spike& b) const;

  /// The samples that these spikes touch, even after moving by `slack` resolutions.
  virtual Patch patch_of(Input<Spike> /*spikes*/, double /*slack*/) const { return whole_; }

  /// Fills as many rows as there are: ϕ on the patch, its derivative along each axis, and then its
  /// second derivative along each.
  virtual void atoms(Input<double> position, const Patch& patch, Grid<double> rows) const = 0;

  void gather(Input<double> samples, const Patch& patch, Vector<double>& part) const;
  void scatter(Input<double> part, const Patch& patch, Output<double> samples) const;
  /// samples += gain·Φ(spikes)
  void render(Input<Spike> spikes, double gain, Output<double> samples) const;
  /// ⟨ϕ(x), samples⟩, then its derivatives as in `atoms`.
  void correlate(const Spike& at, Input<double> samples, Output<double> values) const;

 protected:
  std::vector<Axis> axes_;
  Patch whole_;
};

/// A measurement in which new spikes can be looked for.
class Searchable : public Measurement {
 public:
  /// ⟨ϕ(x), samples⟩ on a grid finer than the resolution, whose point k along an axis is at
  /// low + k·step.
  struct Scan {
    Vector<double> values;
    std::array<Index, 3> size{1, 1, 1};
    std::vector<double> steps;
  };
  virtual void scan(Input<double> samples, Scan& scan) const = 0;

  /// Whether spikes far apart touch different samples.
  virtual bool is_local() const = 0;
  /// The standard deviation of the noise, estimated from the samples.
  virtual double noise(Input<double> samples) const = 0;
  /// ‖ϕ‖² away from the edges.
  double central_energy() const;
};

}  // namespace kadapt::spikes
