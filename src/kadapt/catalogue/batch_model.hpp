#pragma once

#include "kadapt/batch/moments.hpp"
#include "kadapt/catalogue/transform.hpp"

namespace kadapt {

struct BatchEntry {
  std::string_view name;
  std::string_view title;
  std::unique_ptr<Estimator> (*make)(Fields&);

  std::vector<Field> fields() const { return list_fields(make); }
};

const std::vector<BatchEntry>& batch_models();

/// A batch method by name: "local", "glm", "svc", "svr" or "kernel-ridge".
///
///     BatchModel model("glm", {{"family", "poisson"}});
///     model.fit({x, as_column(y)});
///
/// A GLM also takes `map` and that map's options, which makes it kernel logistic or Poisson
/// regression. A bad setting or shape throws UsageError, and a bad value RowError.
class BatchModel {
 public:
  BatchModel(std::string name, Settings settings);
  /// Reads what `save` wrote.
  static BatchModel load(Archive& archive);

  void fit(const Training& training);
  /// A normal GLM from the moments of its rows: after `map`, if it has one, which is already
  /// fitted.
  void fit(const Moments& moments, std::optional<Transform> map = {});
  Matrix<double> predict(Rows<double> x, const Query& query = {}) const;

  const std::string& name() const { return name_; }
  Index inputs() const { return inputs_; }
  /// Every option, as now in force.
  Settings settings() const;
  Findings findings() const { return fitted().findings(); }
  std::string status() const { return fitted().status(); }

  void save(Archive& archive) const;

 private:
  const Estimator& fitted() const;
  std::unique_ptr<Estimator> make() const;
  void state(Archive& archive);

  std::string name_;
  Settings given_;
  const BatchEntry* entry_;
  Settings own_;
  std::optional<Transform> transform_;
  Index inputs_ = 0;
  std::unique_ptr<Estimator> estimator_;
};

}  // namespace kadapt
