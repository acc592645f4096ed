#include "peers.hpp"

// liquid.h takes its complex type from <complex>, which must come first.
#include <dlib/svm/kernel.h>
#include <dlib/svm/krls.h>
#include <dlib/svm/rls.h>
#include <liquid/liquid.h>

namespace kadapt::bench {
namespace {

using Sample = dlib::matrix<double, 0, 1>;

template <class Filter>
std::vector<double> run_dlib(const Problem<double>& problem, Filter filter) {
  std::vector<double> out(problem.count());
  Sample x;
  for (Index n = 0; n < problem.count(); ++n) {
    x = dlib::mat(problem.rows()[n].data(), problem.dim);
    if (n > 0) out[n] = filter(x);
    filter.train(x, problem.y[n]);
  }
  return out;
}

template <class T, class Equaliser>
std::vector<T> run_liquid(const Problem<T>& problem, Equaliser filter, auto push, auto execute,
                          auto step, auto destroy) {
  std::vector<T> out(problem.count());
  for (Index n = 0; n < problem.count(); ++n) {
    push(filter, problem.x[n]);
    execute(filter, &out[n]);
    step(filter, problem.y[n], out[n]);
  }
  destroy(filter);
  return out;
}

}  // namespace

std::vector<float> liquid_nlms(const Problem<float>& problem, Index taps, float step) {
  auto* filter = eqlms_rrrf_create(std::vector<float>(taps).data(), taps);
  eqlms_rrrf_set_bw(filter, step);
  return run_liquid(problem, filter, eqlms_rrrf_push, eqlms_rrrf_execute, eqlms_rrrf_step,
                    eqlms_rrrf_destroy);
}

std::vector<std::complex<float>> liquid_nlms(const Problem<std::complex<float>>& problem,
                                             Index taps, float step) {
  auto* filter = eqlms_cccf_create(std::vector<std::complex<float>>(taps).data(), taps);
  eqlms_cccf_set_bw(filter, step);
  return run_liquid(problem, filter, eqlms_cccf_push, eqlms_cccf_execute, eqlms_cccf_step,
                    eqlms_cccf_destroy);
}

std::vector<double> dlib_rls(const Problem<double>& problem, double forget, double reg) {
  return run_dlib(problem, dlib::rls(forget, 1 / reg, true));
}

std::vector<double> dlib_krls(const Problem<double>& problem, double sigma, double threshold) {
  using Gaussian = dlib::radial_basis_kernel<Sample>;
  return run_dlib(problem, dlib::krls<Gaussian>(Gaussian(0.5 / (sigma * sigma)), threshold));
}

}  // namespace kadapt::bench
