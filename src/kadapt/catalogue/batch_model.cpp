#include "kadapt/catalogue/batch_model.hpp"

#include <fmt/core.h>

#include "kadapt/batch/glm.hpp"
#include "kadapt/batch/smoothing/local_regression.hpp"
#include "kadapt/batch/svm/machines.hpp"
#include "kadapt/catalogue/guard.hpp"
#include "kadapt/core/denormals.hpp"

namespace kadapt {
namespace {

template <class Concrete>
std::unique_ptr<Estimator> make_estimator(Fields& fields) {
  typename Concrete::Options options;
  options.describe(fields);
  return std::make_unique<Concrete>(options);
}

void check_column(Input<double> values, Index rows, const char* name, Range range) {
  if (!values.empty() && std::ssize(values) != rows) {
    throw UsageError(
        fmt::format("there are {} rows but {} values of the {}", rows, values.size(), name));
  }
  for (Index i = 0; i < std::ssize(values); ++i) {
    if (range.contains(values[i])) continue;
    throw RowError(RowError::Kind::bad_sample, i,
                   fmt::format("the {} must be in {}, not {}", name, range.text(), values[i]));
  }
}

}  // namespace

const std::vector<BatchEntry>& batch_models() {
  static const std::vector<BatchEntry> kEntries{
      {"local", "Local regression and local likelihood", make_estimator<LocalRegression>},
      {"glm", "Generalised linear model, on the inputs or behind a map", make_estimator<Glm>},
      {"svc", "Support vector classifier", make_estimator<Svc>},
      {"svr", "Support vector regression", make_estimator<Svr>},
      {"kernel-ridge", "Kernel ridge regression", make_estimator<KernelRidge>},
  };
  return kEntries;
}

BatchModel::BatchModel(std::string name, Settings settings)
    : name_(std::move(name)),
      given_(std::move(settings)),
      entry_(&find_named(batch_models(), "model", name_, &BatchEntry::name)) {
  Fields fields(given_, {});
  entry_->make(fields);
  own_ = fields.values();
  Settings rest = given_;
  std::erase_if(rest, [&](const auto& setting) { return own_.contains(setting.first); });
  if (name_ == "glm" && rest.contains("map")) {
    transform_.emplace(rest);
  } else {
    fields.refuse_others(name_);
  }
}

void BatchModel::fit(const Training& training) {
  const Index rows = training.size();
  if (rows < 1 || training.x.dim < 1)
    throw UsageError("a fit needs at least one row and one input");
  if (training.y.count != rows)
    throw UsageError(fmt::format("there are {} rows but {} targets", rows, training.y.count));
  if (training.y.dim < 1 || (training.y.dim > 1 && name_ != "kernel-ridge"))
    throw UsageError("the target must be one column");
  check_samples<double>(training.x, {});
  const bool targets_usable = all_usable<double>(training.y, {});
  for (Index i = 0; i < rows && !targets_usable; ++i) {
    if (!all_usable<double>({}, training.y[i]))
      throw RowError(RowError::Kind::bad_sample, i, "the target is NaN or infinite");
  }
  check_column(training.weights, rows, "weight", at_least(0));
  check_column(training.offset, rows, "offset", {});
  if (!training.weights.empty() && std::ranges::max(training.weights) == 0)
    throw UsageError("the weights are all zero");

  const FlushDenormals flush;
  estimator_.reset();
  auto estimator = make();
  Training mapped = training;
  Matrix<double> features;
  if (transform_) {
    transform_->fit(training.x);
    features = transform_->apply(training.x);
    mapped.x = features.grid();
  }
  estimator->fit(mapped);
  inputs_ = training.x.dim;
  estimator_ = std::move(estimator);
}

void BatchModel::fit(const Moments& moments, std::optional<Transform> map) {
  if (name_ != "glm" || own_.at("family") != "normal")
    throw UsageError("only a normal GLM can be fitted to moments");
  if (map.has_value() != transform_.has_value() || (map && map->width() != moments.inputs())) {
    throw UsageError("the moments must be of the features of the model's map");
  }
  auto estimator = make();
  dynamic_cast<Glm&>(*estimator).fit(moments);
  inputs_ = map ? map->inputs() : moments.inputs();
  transform_ = std::move(map);
  estimator_ = std::move(estimator);
}

Matrix<double> BatchModel::predict(Rows<double> x, const Query& query) const {
  const Estimator& estimator = fitted();
  if (x.dim != inputs_)
    throw UsageError(fmt::format("the model takes rows of {} inputs, not {}", inputs_, x.dim));
  check_samples<double>(x, {});
  check_column(query.offset, x.count, "offset", {});
  const FlushDenormals flush;
  return transform_ ? estimator.predict(transform_->apply(x).grid(), query)
                    : estimator.predict(x, query);
}

Settings BatchModel::settings() const {
  Settings all = own_;
  if (transform_) all.merge(transform_->settings());
  return all;
}

const Estimator& BatchModel::fitted() const {
  if (!estimator_) throw UsageError("the model has not been fitted");
  return *estimator_;
}

std::unique_ptr<Estimator> BatchModel::make() const {
  Fields fields(given_, {});
  return entry_->make(fields);
}

BatchModel BatchModel::load(Archive& archive) {
  std::string name;
  Settings settings;
  archive("method", name);
  archive("given", settings);
  BatchModel model(name, settings);
  model.estimator_ = model.make();
  model.state(archive);
  return model;
}

void BatchModel::save(Archive& archive) const {
  fitted();
  auto& self = const_cast<BatchModel&>(*this);  // an archive that writes changes nothing
  archive("method", self.name_);
  archive("given", self.given_);
  self.state(archive);
}

void BatchModel::state(Archive& archive) {
  archive("inputs", inputs_, limits::kCentres);
  if (transform_ && archive.loading()) transform_ = Transform::load(archive);
  if (transform_ && !archive.loading()) transform_->save(archive);
  Archive::require(inputs_ > 0 && (!transform_ || transform_->inputs() == inputs_), "inputs");
  estimator_->state(archive, transform_ ? transform_->width() : inputs_);
}

}  // namespace kadapt
