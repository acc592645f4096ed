#pragma once

#include "kadapt/core/types.hpp"

/// From distances or dot products to kernel values. Rows are padded to whole vectors.
namespace kadapt::simd {

enum class Profile { gaussian, laplacian, matern32, matern52, linear, poly, sigmoid };

/// A radial profile is a function of scale·‖a − b‖², the others of scale·aᵀb + offset.
struct Shape {
  Profile profile = Profile::gaussian;
  double scale = 1;
  double offset = 0;
  Index degree = 1;

  bool radial() const { return profile < Profile::linear; }
};

template <Real R>
void apply_profile(const Shape& shape, const Grid<R>& values);

/// `squared_distances` and then the Gaussian profile, with no trip through memory between them.
template <Real R>
void gaussians(const Grid<R>& table, const Rows<R>& rows, const Rows<R>& columns, double scale);

/// For each column, lowers `least` to the smallest of `distances`, and notes in `where` the number
/// of that row, counted from `first`. The earlier row wins a tie.
template <Real R>
void track_nearest(const Rows<R>& distances, Index first, R* least, R* where);

/// values ← gain·cos(2π·values)
template <Real R>
void cosine_of_turns(const Grid<R>& values, R gain);

}  // namespace kadapt::simd
