#include "kadapt/pipeline/pipeline.hpp"

#include <fmt/core.h>

#include "kadapt/core/denormals.hpp"

namespace kadapt {
namespace {

/// Beside a linear filter, the baseline's RLS must not cost much more than reading the row.
constexpr Index kRlsBesideLinear = 32;

template <Scalar T>
Scaling linear_scaling(const Feed<T>& feed, bool tapped) {
  const bool long_window =
      feed.lines().is_one_window() && feed.lines().dim() >= Feed<T>::kLongWindow;
  return tapped || long_window ? Scaling::gain : Scaling::affine;
}

template <Scalar T>
Filter<T> make_filter(const Recipe& recipe, const Feed<T>& feed) {
  const Blueprint blueprint(recipe.filter, recipe.settings);
  const bool tapped = blueprint.entry().family == Family::tapped;
  if (tapped && !feed.lines().is_one_window()) {
    throw UsageError(fmt::format("{} needs consecutive lags of one input", recipe.filter));
  }
  Settings settings = recipe.settings;
  Index dim = feed.lines().dim();
  if (recipe.kernel_lags.given()) {
    if (blueprint.is_linear()) {
      throw UsageError(fmt::format("{} has no kernel part to take kernel lags", recipe.filter));
    }
    if (blueprint.resolve({}).contains("kernel-inputs")) {
      settings["kernel-inputs"] = recipe.kernel_lags.size();
    } else {
      dim = recipe.kernel_lags.size();
    }
  }
  const bool linear_rule = blueprint.entry().family != Family::kernel;
  const Scaling scaling = !recipe.scale           ? Scaling::none
                          : blueprint.is_linear() ? linear_scaling(feed, tapped)
                          : linear_rule           ? Scaling::affine
                                                  : Scaling::standard;
  return {recipe.filter, dim, settings, scaling};
}

/// The setting `taps` is another way to write lags.
Recipe with_taps_as_lags(Recipe recipe, Index inputs) {
  const Index taps = Blueprint(recipe.filter, recipe.settings).taps();
  recipe.settings.erase("taps");
  if (taps == 1) return recipe;
  if (recipe.lags.inputs) throw UsageError("give either taps or lags, not both");
  recipe.lags.inputs = std::vector<Lags>{inputs == 0 ? lag_range(1, taps) : lag_range(0, taps - 1)};
  return recipe;
}

}  // namespace

template <Scalar T>
Pipeline<T>::Pipeline(const Recipe& recipe, Index inputs, bool with_baseline)
    : Pipeline(with_taps_as_lags(recipe, inputs).completed(inputs), inputs, std::nullopt,
               with_baseline) {}

template <Scalar T>
Pipeline<T>::Pipeline(Filter<T> filter)
    : Pipeline{Recipe{.filter = std::string(filter.blueprint().entry().about.name), .scale = false}
                   .completed(filter.inputs()),
               filter.inputs(), std::move(filter), false} {}

template <Scalar T>
Pipeline<T>::Pipeline(Recipe recipe, Index inputs, std::optional<Filter<T>> filter,
                      bool with_baseline)
    : recipe_(std::move(recipe)),
      linear_dim_(recipe_.lags.size()),
      feed_(recipe_, inputs),
      filter_(filter ? std::move(*filter) : make_filter(recipe_, feed_)),
      started_(!recipe_.scale) {
  Archive::require(filter_.inputs() <= feed_.lines().dim(), "inputs");
  if (!with_baseline) return;
  const Index most = filter_.blueprint().is_linear() ? kRlsBesideLinear : Feed<T>::kLongWindow - 1;
  baseline_.emplace(linear_dim_, linear_scaling(feed_, false), linear_dim_ <= most);
}

template <Scalar T>
void Pipeline<T>::run(const Samples<T>& all) {
  const FlushDenormals flush;
  for (Index done = 0; done < all.size();) {
    const Samples<T> rest = all.part(done);
    const auto stretch = feed_.push(rest.inputs, rest.targets);
    const Samples<T> samples = rest.part(0, stretch.rows.count);
    std::ranges::fill(samples.whole, stretch.whole());
    if (learnable(stretch)) {
      started_ = true;
      try {
        filter_.run(
            {filter_columns(stretch.rows), samples.targets, samples.prediction, samples.variance});
      } catch (const RowError& error) {
        throw error.after(done);
      }
      unused_.resize(samples.size());
      const Output<T> linear = samples.linear.empty() ? Output<T>(unused_) : samples.linear;
      if (baseline_) baseline_->run(linear_columns(stretch.rows), samples.targets, linear);
    } else {
      pass(stretch, samples);
    }
    if (!baseline_) std::ranges::fill(samples.linear, missing_value<T>());
    done += samples.size();
  }
}

template <Scalar T>
void Pipeline<T>::pass(const typename Feed<T>::Stretch& stretch, const Samples<T>& samples) {
  if (started_) {
    predict(stretch.rows, samples.prediction, samples.variance);
    predict_linear(stretch.rows, samples.linear);
  } else {
    for (Index i = 0; i < samples.size(); ++i) {
      samples.prediction[i] = opening_guess_;
      if (stretch.target_missing) continue;
      const Index memory = feed_.has_target_lags() ? 1 : ++opening_rows_;
      opening_guess_ += (samples.targets[i] - opening_guess_) / RealOf<T>(memory);
    }
    std::copy_n(samples.prediction.begin(), samples.linear.size(), samples.linear.begin());
    std::ranges::fill(samples.variance, kNaN);
  }
  if (stretch.target_missing) feed_.fill_target(samples.prediction[0]);
}

template <Scalar T>
void Pipeline<T>::absorb(Rows<T> inputs, Input<T> targets) {
  const FlushDenormals flush;
  for (Index done = 0; done < inputs.count;) {
    const auto stretch = feed_.push(inputs.rows(done, inputs.count - done), targets.subspan(done));
    const Input<T> y = targets.subspan(done, stretch.rows.count);
    done += stretch.rows.count;
    if (!learnable(stretch)) continue;
    started_ = true;
    filter_.absorb(filter_columns(stretch.rows), y);
    unused_.resize(y.size());
    if (baseline_) baseline_->run(linear_columns(stretch.rows), y, unused_);
  }
}

template <Scalar T>
void Pipeline<T>::predict(Rows<T> rows, Output<T> prediction, Output<double> variance) const {
  filter_.predict({filter_columns(rows), {}, prediction, variance});
  if (!started_) std::ranges::fill(prediction, opening_guess_);
}

template <Scalar T>
void Pipeline<T>::predict_linear(Rows<T> rows, Output<T> prediction) const {
  if (!baseline_) {
    std::ranges::fill(prediction, missing_value<T>());
  } else if (!prediction.empty()) {
    baseline_->predict(linear_columns(rows), prediction);
  }
}

// A filter with one window takes the last: the kernel's, if there are two.
template <Scalar T>
Rows<T> Pipeline<T>::filter_columns(Rows<T> rows) const {
  return rows.columns(rows.dim - filter_.inputs(), filter_.inputs());
}

template <Scalar T>
bool Pipeline<T>::learnable(const typename Feed<T>::Stretch& stretch) const {
  return stretch.whole() && !(stretch.padded && recipe_.scale);
}

template <Scalar T>
Compressed<Pipeline<T>> Pipeline<T>::compressed(const CompressionOptions& options) const {
  auto [filter, error] = filter_.compressed(options);
  Recipe recipe = recipe_;
  recipe.filter = filter.blueprint().entry().about.name;
  recipe.settings = filter.blueprint().given();
  Pipeline small(recipe, std::ssize(*recipe.lags.inputs), std::move(filter), has_baseline());
  Archive written;
  const_cast<Pipeline&>(*this).state(written);  // an archive that writes changes nothing
  const std::string bytes = written.take_bytes();
  Archive read(bytes);
  small.state(read);
  return {std::move(small), error};
}

template <Scalar T>
Pipeline<T> Pipeline<T>::load(Archive& archive, Index inputs) {
  Recipe recipe;
  recipe.state(archive);
  bool with_baseline = false;
  archive("baseline", with_baseline);
  Filter<T> filter(archive);
  Pipeline pipeline(recipe.completed(inputs), inputs, std::move(filter), with_baseline);
  pipeline.state(archive);
  return pipeline;
}

template <Scalar T>
void Pipeline<T>::save(Archive& archive) const {
  auto& self = const_cast<Pipeline&>(*this);  // an archive that writes changes nothing
  self.recipe_.state(archive);
  bool with_baseline = has_baseline();
  archive("baseline", with_baseline);
  filter_.save(archive);
  self.state(archive);
}

template <Scalar T>
void Pipeline<T>::state(Archive& archive) {
  feed_.state(archive);
  if (baseline_) baseline_->state(archive);
  archive("started", started_);
  archive("opening guess", opening_guess_);
  archive("opening rows", opening_rows_);
}

KADAPT_INSTANTIATE(Pipeline);

}  // namespace kadapt
