#include "kadapt/kernel/hybrid.hpp"

#include <array>

#include "kadapt/core/parallel.hpp"

namespace kadapt {
namespace {

constexpr Index kBlockRows = Nystrom<double>::kBlockRows;

}  // namespace

void HybridOptions::describe(Fields& field) {
  field("reg", reg, between(1e-14, 1e14),
        "Ridge: the noise variance over the prior variance of a weight");
  field("forget", forget, between(0.5, 1), "Forgetting towards the prior; 1 forgets nothing");
  nystrom.describe(field, 0);
  layout.describe(field);
}

template <Scalar T>
Hybrid<T>::Hybrid(Index dim, const Options& options)
    : features_(dim, options.layout),
      nystrom_(features_.kernel_dim(), options.nystrom),
      solver_(features_.linear_dim(), 1 / options.reg, options.dynamics()) {}

template <Scalar T>
void Hybrid<T>::run(const Batch<T>& batch) {
  std::array<Wide<T>, kBlockRows> y;
  std::array<Wide<T>, kBlockRows> prediction;
  for (Index done = 0; done < batch.size();) {
    features_.assign(batch.part(done, kBlockRows).x);
    Rows<double> z = nystrom_.advance(features_.kernel_inputs());
    z.dim = nystrom_.size();
    const Batch<T> part = batch.part(done, z.count);
    for (Index i = 0; i < z.count; ++i) y[i] = features_.turned(i, part.y[i]);

    solver_.grow_to(features_.linear_dim() + z.dim);
    solver_.learn(features_.beside(z), y, prediction, part.variance);
    if (const auto exchange = nystrom_.exchange()) {
      solver_.follow({features_.linear_dim() + exchange->first, exchange->rotations});
    }

    for (Index i = 0; i < z.count; ++i)
      part.prediction[i] = features_.turned_back(i, prediction[i]);
    done += z.count;
  }
}

template <Scalar T>
void Hybrid<T>::predict(const Batch<T>& batch) const {
  constexpr Index kRowsPerTask = 4 * kBlockRows;
  parallel_for((batch.size() + kRowsPerTask - 1) / kRowsPerTask, [&](Index task) {
    HybridFeatures<T> features(batch.x.dim, features_.layout());
    Nystrom<double>::Block block(size());
    const Batch<T> part = batch.part(task * kRowsPerTask, kRowsPerTask);
    features.assign(part.x);
    nystrom_.basis().project(features.kernel_inputs(), block);
    const Rows<double> rows = features.beside(block.coordinates());
    for (Index i = 0; i < rows.count; ++i) {
      part.prediction[i] = features.turned_back(i, solver_.predict(rows[i]));
      if (!part.variance.empty()) part.variance[i] = solver_.variance(rows[i]);
    }
  });
}

template <Scalar T>
std::vector<T> Hybrid<T>::weights() const {
  const Input<Wide<T>> linear = solver_.weights().first(features_.linear_dim());
  const Input<Wide<T>> whitened = solver_.weights().subspan(linear.size(), size());
  Vector<Wide<T>> alpha(whitened.begin(), whitened.end());
  nystrom_.basis().factor().solve_upper(alpha);
  std::vector<T> all;
  for (Index j = 0; j < std::ssize(linear); ++j) all.emplace_back(linear[j] * features_.gain(j));
  for (const Wide<T> weight : alpha) all.emplace_back(weight);
  return all;
}

template <Scalar T>
void Hybrid<T>::set_weights(Input<T> weights) {
  const Output<Wide<T>> own = solver_.weights();
  const Index linear = features_.linear_dim();
  for (Index j = 0; j < std::ssize(weights); ++j) {
    own[j] = Wide<T>(weights[j]) / (j < linear ? features_.gain(j) : 1);
  }
  nystrom_.basis().factor().multiply_upper(own.subspan(linear));
}

template <Scalar T>
void Hybrid<T>::preview(Rows<T> x) {
  HybridFeatures<T> all(x.dim, features_.layout());
  all.assign(x);
  nystrom_.preview(all.kernel_inputs());
  solver_.grow_to(features_.linear_dim() + size());
}

template <Scalar T>
void Hybrid<T>::state(Archive& archive) {
  nystrom_.state(archive);
  solver_.grow_to(features_.linear_dim() + size());
  solver_.state(archive);
}

KADAPT_INSTANTIATE(Hybrid);

}  // namespace kadapt
