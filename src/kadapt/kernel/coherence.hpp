#pragma once

#include "kadapt/kernel/kernel_filter.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

/// Options of the filters whose dictionary takes only inputs unlike all its centres.
struct CoherenceOptions : ExpansionOptions {
  double step = 0.5;
  double coherence = 0.9;

  CoherenceOptions() { budget = 1000; }
  void describe(Fields& field, Index limit = limits::kCentres) {
    field("step", step, above(0).below(2), "Learning rate");
    field("coherence", coherence, between(0, 1),
          "An input more similar than this to a centre is not added");
    ExpansionOptions::describe(field, limit);
  }
};

/// Makes the current sample a centre, with no weight, if it passes the coherence test. Returns that
/// centre, or -1.
template <Scalar T>
Index admit_if_incoherent(Expansion<T>& f, double coherence) {
  return f.size() == 0 || f.coherence() <= coherence ? f.admit(T{}) : -1;
}

}  // namespace kadapt
