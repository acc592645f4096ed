#include "kadapt/batch/svm/machines.hpp"

#include <numeric>

#include "kadapt/core/errors.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/core/limits.hpp"
#include "kadapt/core/parallel.hpp"
#include "kadapt/linalg/cholesky.hpp"
#include "kadapt/linalg/eigen.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"

namespace kadapt {

svm::Gram KernelMachine::begin_fit(const Training& training) {
  if (!training.offset.empty()) throw UsageError("this model takes no offset");
  if (kernel_.precomputed() && training.x.dim != training.size())
    throw UsageError("a precomputed kernel matrix must be square");
  gamma_ = kernel_.precomputed() ? 0 : kernel_.gamma_for(training.x);
  vectors_.resize(0, kernel_.precomputed() ? 0 : training.x.dim);
  std::vector<Index> all(training.size());
  std::iota(all.begin(), all.end(), 0);
  return {training.x, all, kernel_.with_gamma(gamma_), kernel_.precomputed()};
}

void KernelMachine::keep(const Training& training, Index row, Input<double> weights) {
  if (simd::peak<double>(weights) == 0) return;
  support_.push_back(row);
  vectors_.append(training.x[row].first(vectors_.dim()));
  weights_.append(weights);
  ++group_ends_.back();
}

void KernelMachine::note(const svm::DualSolution& solution) {
  intercepts_.push_back(solution.intercept);
  iterations_.push_back(double(solution.iterations));
  converged_ &= solution.converged;
}

Matrix<double> KernelMachine::group_sums(Rows<double> x) const {
  constexpr Index kRowsPerTask = 240;
  const Index outputs = weights_.dim();
  const Kernel kernel = kernel_.with_gamma(gamma_);
  Matrix<double> sums(x.count, std::ssize(group_ends_) * outputs);
  parallel_for((x.count + kRowsPerTask - 1) / kRowsPerTask, [&](Index task) {
    const Rows<double> rows =
        x.rows(task * kRowsPerTask, std::min(kRowsPerTask, x.count - task * kRowsPerTask));
    Matrix<double> columns(x.dim, rows.count);
    simd::transpose<double>(columns.grid(), rows);
    Matrix<double> part(sums.dim(), rows.count);
    for (Index group = 0, first = 0; group < std::ssize(group_ends_);
         first = group_ends_[group++]) {
      const Index count = group_ends_[group] - first;
      const Grid<double> own = part.grid().rows(group * outputs, outputs);
      if (!kernel_.precomputed()) {
        svm::sum_kernels(kernel, vectors_.grid().rows(first, count),
                         weights_.grid().rows(first, count), columns.grid(), own);
      }
      for (Index i = first; kernel_.precomputed() && i < first + count; ++i) {
        simd::add_transposed_product<double>(own, weights_.grid().rows(i, 1),
                                             columns.grid().rows(support_[i], 1));
      }
    }
    simd::transpose<double>(sums.grid().rows(task * kRowsPerTask, rows.count), part.grid());
  });
  return sums;
}

Matrix<double> KernelMachine::predict(Rows<double> x, const Query& query) const {
  if (query.kind > Query::Kind::decision)
    throw UsageError("this model gives no standard errors or derivatives");
  Matrix<double> values = group_sums(x);
  for (Index i = 0; i < x.count; ++i) simd::add_scaled<double>(values[i], 1, intercepts_);
  return values;
}

Findings KernelMachine::findings() const {
  const std::vector<double> support(support_.begin(), support_.end());
  std::vector<double> counts(group_ends_.size());
  std::adjacent_difference(group_ends_.begin(), group_ends_.end(), counts.begin());
  return {{"support", finding(support)},   {"n_support", finding(counts)},
          {"dual_coef", weights_},         {"intercept", finding(intercepts_)},
          {"support_vectors", vectors_},   {"gamma", finding(gamma_)},
          {"n_iter", finding(iterations_)}};
}

void KernelMachine::state(Archive& archive, Index dim) {
  archive("gamma", gamma_);
  archive("converged", converged_);
  archive.growing("iterations", iterations_, Archive::kLargestCount);
  archive.growing("intercepts", intercepts_, Archive::kLargestCount);
  support_.resize(
      archive.size("support", std::ssize(support_), Archive::kLargestCount, sizeof(Index)));
  for (Index& row : support_)
    archive("row", row, kernel_.precomputed() ? dim - 1 : Archive::kLargestCount);
  group_ends_.resize(
      archive.size("groups", std::ssize(group_ends_), Archive::kLargestCount, sizeof(Index)));
  for (Index& end : group_ends_) archive("end", end, std::ssize(support_));
  const Index groups = std::ssize(group_ends_);
  weights_.resize(weights_.count(), groups > 1 ? groups - 1 : std::ssize(intercepts_));
  vectors_.resize(vectors_.count(), kernel_.precomputed() ? 0 : dim);
  archive.growing("weights", weights_, std::ssize(support_));
  archive.growing("vectors", vectors_, std::ssize(support_));
  Archive::require(groups > 0 && std::ranges::is_sorted(group_ends_) &&
                       weights_.count() == std::ssize(support_) &&
                       vectors_.count() == weights_.count() && !intercepts_.empty() &&
                       (groups == 1 || std::ssize(intercepts_) == groups * (groups - 1) / 2),
                   "support");
}

void Svc::Options::describe(Fields& field) {
  field("C", c, above(0), "Cost of each unit of margin violated");
  kernel.describe(field);
  field("class-weight", class_weight,
        "Factors on C: none, balanced, or one for each class in order");
  solver.describe(field);
}

std::vector<double> Svc::class_weights(const std::vector<std::vector<Index>>& members) const {
  std::vector<double> weights(members.size(), 1);
  if (options_.class_weight == "none") return weights;
  if (options_.class_weight == "balanced") {
    double rows = 0;
    for (const auto& own : members) rows += double(own.size());
    for (std::size_t c = 0; c < members.size(); ++c)
      weights[c] = rows / double(members.size() * members[c].size());
    return weights;
  }
  const auto given = Value(options_.class_weight).numbers();
  if (!given || given->size() != members.size() ||
      !std::ranges::all_of(*given, [](double w) { return above(0).contains(w); })) {
    throw UsageError("class-weight must be none, balanced, or a positive number for each class");
  }
  return *given;
}

void Svc::fit(const Training& training) {
  const svm::Gram gram = begin_fit(training);
  std::map<double, std::vector<Index>> by_label;
  for (Index i = 0; i < training.size(); ++i) {
    if (training.weight(i) > 0) by_label[training.y[i][0]].push_back(i);
  }
  std::vector<std::vector<Index>> members;
  for (auto& [label, rows] : by_label) {
    if (label != std::floor(label))
      throw RowError(RowError::Kind::bad_sample, rows[0],
                     "a class label must be a whole number; svr fits amounts");
    classes_.push_back(label);
    members.push_back(std::move(rows));
  }
  const Index count = std::ssize(members);
  if (count < 2)
    throw DataError("a classifier needs at least two classes, but there is only one class");
  require_within_limit("classes", count, limits::kClasses);
  const std::vector<double> factors = class_weights(members);

  std::vector<std::pair<Index, Index>> pairs;
  for (Index a = 0; a < count; ++a) {
    for (Index b = a + 1; b < count; ++b) pairs.emplace_back(a, b);
  }
  // A row has a weight against each other class; the pairs write to different ones.
  Matrix<double> weights(training.size(), count - 1);
  std::vector<svm::DualSolution> solutions(pairs.size());
  const auto solve = [&](Index p) {
    const auto [a, b] = pairs[p];
    std::vector<Index> rows = members[a];
    rows.insert(rows.end(), members[b].begin(), members[b].end());
    svm::DualProblem problem;
    for (const Index i : members[a]) problem.add(1, options_.c * factors[a] * training.weight(i));
    for (const Index i : members[b]) problem.add(-1, -options_.c * factors[b] * training.weight(i));
    solutions[p] = svm::solve_dual(gram.subset(rows), problem, options_.solver);
    const std::vector<double> found = std::move(solutions[p].weights);
    for (std::size_t k = 0; k < rows.size(); ++k)
      weights[rows[k]][k < members[a].size() ? b - 1 : a] = found[k];
  };
  parallel_for(std::ssize(pairs), solve);

  for (const auto& solution : solutions) note(solution);
  weights_.resize(0, count - 1);
  for (const auto& rows : members) {
    group_ends_.push_back(weights_.count());
    for (const Index i : rows) keep(training, i, weights[i]);
  }
}

Matrix<double> Svc::predict(Rows<double> x, const Query& query) const {
  if (query.kind > Query::Kind::decision)
    throw UsageError("this model gives no standard errors or derivatives");
  const Index count = std::ssize(classes_);
  const Matrix<double> sums = group_sums(x);
  Matrix<double> answers(x.count,
                         query.kind == Query::Kind::decision ? std::ssize(intercepts_) : 1);
  std::vector<double> votes(count);
  for (Index i = 0; i < x.count; ++i) {
    std::ranges::fill(votes, 0);
    for (Index a = 0, pair = 0; a < count; ++a) {
      for (Index b = a + 1; b < count; ++b, ++pair) {
        const double decision =
            sums[i][a * (count - 1) + b - 1] + sums[i][b * (count - 1) + a] + intercepts_[pair];
        if (query.kind == Query::Kind::decision) answers[i][pair] = decision;
        ++votes[decision > 0 ? a : b];
      }
    }
    if (query.kind == Query::Kind::value) answers[i][0] = classes_[simd::argmax<double>(votes)];
  }
  return answers;
}

Findings Svc::findings() const {
  Findings all = KernelMachine::findings();
  all["classes"] = finding(classes_);
  return all;
}

void Svc::state(Archive& archive, Index dim) {
  KernelMachine::state(archive, dim);
  Archive::require(group_ends_.size() > 1, "classes");
  classes_.resize(group_ends_.size());
  archive("classes", classes_);
}

void Svr::Options::describe(Fields& field) {
  field("C", c, above(0), "Cost of each unit of error beyond epsilon");
  field("epsilon", epsilon, at_least(0), "Errors this small cost nothing");
  kernel.describe(field);
  solver.describe(field);
}

void Svr::fit(const Training& training) {
  const svm::Gram gram = begin_fit(training);
  svm::DualProblem problem;
  for (const double side : {1, -1}) {
    for (Index i = 0; i < training.size(); ++i)
      problem.add(training.y[i][0] - side * options_.epsilon,
                  side * options_.c * training.weight(i));
  }
  const svm::DualSolution solution = svm::solve_dual(gram, problem, options_.solver);
  note(solution);
  weights_.resize(0, 1);
  group_ends_ = {0};
  for (Index i = 0; i < training.size(); ++i) keep(training, i, {&solution.weights[i], 1});
}

void KernelRidge::Options::describe(Fields& field) {
  field("alpha", alpha, at_least(0), "Ridge on the kernel matrix");
  kernel.describe(field);
}

void KernelRidge::fit(const Training& training) {
  require_within_limit("rows for kernel ridge", training.size(), kMostRows);
  std::vector<Index> rows;
  for (Index i = 0; i < training.size(); ++i) {
    if (training.weight(i) > 0) rows.push_back(i);
  }
  const svm::Gram gram = begin_fit(training).subset(rows);
  const Index n = gram.size();
  Matrix<double> k(n, n);
  constexpr Index kRowsPerTask = 12;
  parallel_for((n + kRowsPerTask - 1) / kRowsPerTask, [&](Index task) {
    gram.tabulate(
        task * kRowsPerTask,
        k.grid().rows(task * kRowsPerTask, std::min(kRowsPerTask, n - task * kRowsPerTask)));
  });
  Matrix<double> solved(training.y.dim, n);
  for (Index i = 0; i < n; ++i) {
    // With no ridge, a trace of one settles what repeated rows leave open.
    k[i][i] += alpha_ > 0 ? alpha_ / training.weight(rows[i]) : 1e-13 * std::abs(k[i][i]);
    for (Index j = 0; j < solved.count(); ++j) solved[j][i] = training.y[rows[i]][j];
  }

  Cholesky<double> factor;
  factor.factor(k.grid());
  for (Index j = 0; factor.size() == n && j < solved.count(); ++j) {
    Vector<double> column(solved[j].begin(), solved[j].end());
    factor.solve(column);
    std::ranges::copy(column, solved[j].begin());
  }
  if (factor.size() < n && !solve_indefinite(k.grid(), solved.grid()))
    throw DataError("the kernel matrix is singular; raise alpha");

  Matrix<double> by_row(n, solved.count());
  simd::transpose<double>(by_row.grid(), solved.grid());
  weights_.resize(0, solved.count());
  intercepts_.resize(solved.count());
  group_ends_ = {0};
  for (Index i = 0; i < n; ++i) keep(training, rows[i], by_row[i]);
}

}  // namespace kadapt
