#pragma once

#include <memory>

#include "kadapt/pipeline/frozen.hpp"

namespace kadapt {

struct ScalarType {
  bool single = false;
  bool complex = false;

  Index parts() const { return complex ? 2 : 1; }
  /// "f32", "f64", "c64" or "c128".
  std::string name() const;
  static ScalarType named(std::string_view name);

  /// Calls `f` with a value of the type.
  template <class F>
  auto visit(const F& f) const {
    if (complex) return single ? f(std::complex<float>()) : f(std::complex<double>());
    return single ? f(0.0F) : f(0.0);
  }
};

template <Scalar T>
inline constexpr ScalarType kScalarType{std::same_as<RealOf<T>, float>, Complex<T>};

/// Rows of a stream in double precision, complex values as interleaved parts.
struct Chunk {
  Rows<double> inputs;
  /// Empty if the targets are not known.
  Input<double> targets;

  Index size() const { return inputs.count; }
};

/// The answers for a chunk, laid out likewise.
struct Answers {
  Vector<double> prediction;
  Vector<double> linear;
  /// Filled only if `wants_variance`.
  Vector<double> variance;
  std::vector<std::uint8_t> whole;
  bool wants_variance = false;
};

/// What a model has become.
struct Description {
  /// The filter now in use, with every option that was set or found.
  Recipe recipe;
  Settings parameters;
  bool automatic = false;
  Index size = 0;
  bool linear = false;
  bool at_budget = false;
};

/// A `Model` of a scalar type chosen at run time.
class AnyModel {
 public:
  static std::unique_ptr<AnyModel> make(ScalarType type, const Recipe& recipe, Index inputs,
                                        bool with_baseline = true);
  /// From a saved `Model` or, if `bare`, a saved `Filter`.
  static std::unique_ptr<AnyModel> load(ScalarType type, Archive& archive, bool bare);

  AnyModel() = default;
  AnyModel(const AnyModel&) = delete;
  AnyModel& operator=(const AnyModel&) = delete;
  virtual ~AnyModel() = default;

  virtual ScalarType type() const = 0;
  virtual Index inputs() const = 0;
  virtual Description describe() const = 0;
  /// What the model was asked to be.
  virtual Recipe original_recipe() const = 0;
  virtual Index size() const = 0;
  virtual bool at_budget() const = 0;

  /// From now on, `run` learns nothing.
  virtual void freeze(const Outlook& outlook) = 0;
  virtual void run(const Chunk& chunk, Answers& answers, bool skip_missing) = 0;
  /// The values after the last row that a frozen model was shown.
  virtual std::vector<double> forecast(Index count) const = 0;

  virtual Compressed<std::unique_ptr<AnyModel>> compressed(
      const CompressionOptions& options) const = 0;
  virtual void save(Archive& archive) const = 0;
};

}  // namespace kadapt
