#include "kadapt/batch/spikes/measurement.hpp"

#include "kadapt/simd/vectors.hpp"

namespace kadapt::spikes {
namespace {

/// Calls `f(offset in the whole, offset in the patch)` for each line along the last axis.
template <class F>
void each_line(const Patch& whole, const Patch& patch, const F& f) {
  for (Index i = 0, at = 0; i < patch.size[0]; ++i) {
    for (Index j = 0; j < patch.size[1]; ++j, at += patch.size[2]) {
      f(((patch.low[0] + i) * whole.size[1] + patch.low[1] + j) * whole.size[2] + patch.low[2], at);
    }
  }
}

}  // namespace

double Axis::confined(double position) const {
  return periodic ? position - (high - low) * std::floor((position - low) / (high - low))
                  : std::clamp(position, low, high);
}

double Axis::gap(double a, double b) const {
  return periodic ? std::remainder(a - b, high - low) : a - b;
}

double Measurement::distance(const Spike& a, const Spike& b) const {
  double total = 0;
  for (Index k = 0; k < dim(); ++k)
    total += squared(axes_[k].gap(a.position[k], b.position[k]) / axes_[k].resolution);
  return std::sqrt(total);
}

void Measurement::gather(Input<double> samples, const Patch& patch, Vector<double>& part) const {
  part.resize(patch.count());
  each_line(whole_, patch,
            [&](Index from, Index to) { std::copy_n(&samples[from], patch.size[2], &part[to]); });
}

void Measurement::scatter(Input<double> part, const Patch& patch, Output<double> samples) const {
  each_line(whole_, patch,
            [&](Index to, Index from) { std::copy_n(&part[from], patch.size[2], &samples[to]); });
}

void Measurement::render(Input<Spike> spikes, double gain, Output<double> samples) const {
  Vector<double> atom;
  for (const Spike& spike : spikes) {
    const Patch patch = patch_of({&spike, 1}, 0);
    atom.resize(patch.count());
    atoms(spike.position, patch, as_row(Output<double>(atom)));
    each_line(whole_, patch, [&](Index to, Index from) {
      simd::add_scaled<double>(samples.subspan(to), gain * spike.amplitude,
                               Input<double>(atom).subspan(from, patch.size[2]));
    });
  }
}

void Measurement::correlate(const Spike& at, Input<double> samples, Output<double> values) const {
  thread_local Vector<double> part;
  thread_local Matrix<double> rows;
  const Patch patch = patch_of({&at, 1}, 0);
  gather(samples, patch, part);
  rows.resize(std::ssize(values), patch.count());
  atoms(at.position, patch, rows.grid());
  simd::dots<double>(rows.grid(), part, values);
}

double Searchable::central_energy() const {
  Spike spike{1, {}};
  for (const Axis& axis : axes_) spike.position.push_back((axis.low + axis.high) / 2);
  const Patch patch = patch_of({&spike, 1}, 0);
  Vector<double> atom(patch.count());
  atoms(spike.position, patch, as_row(Output<double>(atom)));
  return simd::energy<double>(atom);
}

}  // namespace kadapt::spikes
