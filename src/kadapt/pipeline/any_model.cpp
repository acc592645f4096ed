#include "kadapt/pipeline/any_model.hpp"

#include "kadapt/pipeline/model.hpp"

namespace kadapt {
namespace {

template <Scalar T>
class TypedModel final : public AnyModel {
  using R = RealOf<T>;

 public:
  explicit TypedModel(Model<T> model) : model_(std::move(model)) {}

  ScalarType type() const override { return kScalarType<T>; }
  Index inputs() const override { return model_.inputs(); }
  Index size() const override { return filter().size(); }
  bool at_budget() const override { return filter().at_budget(); }

  Description describe() const override {
    return {model_.pipeline().recipe(),       filter().settings(), model_.automatic(), size(),
            filter().blueprint().is_linear(), at_budget()};
  }

  Recipe original_recipe() const override { return model_.recipe(); }

  void freeze(const Outlook& outlook) override { frozen_.emplace(model_.pipeline(), outlook); }

  void run(const Chunk& chunk, Answers& answers, bool skip_missing) override {
    const Index count = chunk.size();
    const Index dim = chunk.inputs.dim / kParts<T>;
    inputs_.resize(count * dim);
    targets_.resize(chunk.targets.size() / kParts<T>);
    prediction_.resize(count);
    linear_.resize(count);
    answers.variance.resize(answers.wants_variance ? count : 0);
    answers.whole.resize(count);

    // A value too large for single precision must be refused, not taken for a missing one.
    const auto narrow = [](double value) {
      constexpr double kLargest = std::numeric_limits<R>::max();
      return R(std::isfinite(value) ? std::clamp(value, -kLargest, kLargest) : value);
    };
    const Grid<T> inputs{inputs_.data(), count, dim};
    for (Index i = 0; i < count; ++i) {
      std::ranges::transform(chunk.inputs[i], as_real(inputs[i]).begin(), narrow);
    }
    std::ranges::transform(chunk.targets, as_real(Output<T>(targets_)).begin(), narrow);

    const Samples<T> samples{inputs,  targets_,         prediction_,
                             linear_, answers.variance, answers.whole};
    if (frozen_) {
      check_stream(samples, model_.inputs(), skip_missing);
      frozen_->run(samples);
    } else {
      model_.run(samples, skip_missing);
    }
    widen(prediction_, answers.prediction);
    widen(linear_, answers.linear);
  }

  std::vector<double> forecast(Index count) const override {
    std::vector<double> values;
    if (frozen_) widen(frozen_->forecast(count), values);
    return values;
  }

  Compressed<std::unique_ptr<AnyModel>> compressed(
      const CompressionOptions& options) const override {
    auto [small, error] = model_.compressed(options);
    return {std::make_unique<TypedModel>(std::move(small)), error};
  }

  void save(Archive& archive) const override { model_.save(archive); }

 private:
  const Filter<T>& filter() const { return model_.pipeline().filter(); }

  static void widen(Input<T> values, auto& to) {
    to.assign(as_real(values).begin(), as_real(values).end());
  }

  Model<T> model_;
  std::optional<Frozen<T>> frozen_;
  Vector<T> inputs_;
  Vector<T> targets_;
  Vector<T> prediction_;
  Vector<T> linear_;
};

}  // namespace

std::string ScalarType::name() const {
  if (complex) return single ? "c64" : "c128";
  return single ? "f32" : "f64";
}

ScalarType ScalarType::named(std::string_view name) {
  const ScalarType type{name == "f32" || name == "c64", name.starts_with('c')};
  if (type.name() != name) throw_unknown("scalar type", name, {"f32", "f64", "c64", "c128"});
  return type;
}

std::unique_ptr<AnyModel> AnyModel::make(ScalarType type, const Recipe& recipe, Index inputs,
                                         bool with_baseline) {
  return type.visit([&]<Scalar T>(T) -> std::unique_ptr<AnyModel> {
    return std::make_unique<TypedModel<T>>(Model<T>(recipe, inputs, with_baseline));
  });
}

std::unique_ptr<AnyModel> AnyModel::load(ScalarType type, Archive& archive, bool bare) {
  return type.visit([&]<Scalar T>(T) -> std::unique_ptr<AnyModel> {
    return std::make_unique<TypedModel<T>>(bare ? Model<T>(Filter<T>(archive))
                                                : Model<T>::load(archive));
  });
}

}  // namespace kadapt
