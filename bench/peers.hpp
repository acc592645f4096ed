#pragma once

#include "problem.hpp"

/// What a capable user would otherwise run. Each returns the prediction made before each row.
namespace kadapt::bench {

namespace textbook {

template <Real T>
std::vector<T> klms(const Problem<T>& problem, T step, T sigma);
/// The first `landmarks` rows are the landmarks.
std::vector<double> nystrom_klms(const Problem<double>& problem, double step, double sigma,
                                 Index landmarks);
/// Unit-gain linear taps, a bias and Nyström features, learned by RLS without forgetting.
std::vector<double> hybrid(const Problem<double>& problem, double reg, double sigma,
                           Index landmarks);
/// On a delay line of the problem's one input.
template <Real T>
std::vector<T> nlms(const Problem<T>& problem, Index taps, T step, T eps);
std::vector<double> rls(const Problem<double>& problem, double forget, double reg);

}  // namespace textbook

/// Runs multiply-adds that wait for nothing, in the widest vectors. Returns the operations done.
double saturate_core();

std::vector<float> liquid_nlms(const Problem<float>& problem, Index taps, float step);
std::vector<std::complex<float>> liquid_nlms(const Problem<std::complex<float>>& problem,
                                             Index taps, float step);
std::vector<double> dlib_rls(const Problem<double>& problem, double forget, double reg);
std::vector<double> dlib_krls(const Problem<double>& problem, double sigma, double threshold);

}  // namespace kadapt::bench
