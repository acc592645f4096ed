#include "kadapt/pipeline/auto/history.hpp"

namespace kadapt::search {

History::History(Index dim, Index rows) : dim_(dim), capacity_(rows + rows / 4) {}

Output<double> History::append(double error) {
  if (std::ssize(errors_) == capacity_) {
    const Index dropped = capacity_ / 5;
    values_.erase(values_.begin(), values_.begin() + dropped * dim_);
    errors_.erase(errors_.begin(), errors_.begin() + dropped);
    begin_ += dropped;
  }
  errors_.push_back(error);
  values_.resize(values_.size() + dim_);
  return Output<double>(values_).last(dim_);
}

double History::mean_error(Index from) const {
  double total = 0;
  double count = 0;
  for (const double error : Input<double>(errors_).subspan(std::max<Index>(from - begin_, 0))) {
    if (std::isnan(error)) continue;
    total += error;
    ++count;
  }
  return total / count;
}

void History::state(Archive& archive) {
  archive("first row", begin_);
  archive.growing("errors", errors_, capacity_);
  archive.growing("rows", values_, std::ssize(errors_) * dim_);
  Archive::require(std::ssize(values_) == std::ssize(errors_) * dim_, "rows");
}

void Gate::fit(Rows<double> rows) {
  constexpr double kMargin = 4;
  open();
  std::vector<double> values;
  for (Index j = 0; j < rows.dim; ++j) {
    values.clear();
    for (Index t = 0; t < rows.count; ++t) {
      if (std::isfinite(rows[t][j])) values.push_back(rows[t][j]);
    }
    const Index extreme = 1 + std::ssize(values) / 2000;
    if (std::ssize(values) < 8) continue;
    std::partial_sort(values.begin(), values.begin() + extreme + 1, values.end());
    const double low = values[extreme];
    std::partial_sort(values.begin(), values.begin() + extreme + 1, values.end(), std::greater());
    const double high = values[extreme];
    if (low == high) continue;  // a signal at rest may do anything next
    // A few rows of a slow signal show little of its range.
    const double margin = (kMargin + 1000 / double(values.size())) * (high - low);
    low_[j] = low - margin;
    high_[j] = high + margin;
  }
}

void Gate::state(Archive& archive) {
  archive("gate low", low_);
  archive("gate high", high_);
}

}  // namespace kadapt::search
