#pragma once

#include <memory>
#include <tuple>

#include "kadapt/parts/feature_map.hpp"
#include "kadapt/parts/learner.hpp"

namespace kadapt {

enum class Family {
  /// Predicts from kernel values.
  kernel,
  /// Linear in any vector, so it can also learn behind a feature map.
  linear,
  /// Linear in the consecutive samples of one signal.
  tapped,
};

/// Makes one kind of object, for any scalar type, from its options.
template <template <class> class Base>
class Factory {
 public:
  template <template <class> class Concrete>
  static Factory of() {
    Factory factory;
    factory.describe_ = [](Fields& fields) {
      typename Concrete<double>::Options().describe(fields);
    };
    factory.makers_ = {&make_one<Concrete, float>, &make_one<Concrete, double>,
                       &make_one<Concrete, std::complex<float>>,
                       &make_one<Concrete, std::complex<double>>};
    return factory;
  }

  void describe(Fields& fields) const { describe_(fields); }

  template <Scalar T>
  std::unique_ptr<Base<T>> make(Index dim, Fields& fields) const {
    return std::get<Maker<T>>(makers_)(dim, fields);
  }

 private:
  template <class T>  // a constraint here crashes Clang 14
  using Maker = std::unique_ptr<Base<T>> (*)(Index, Fields&);

  template <template <class> class Concrete, Scalar T>
  static std::unique_ptr<Base<T>> make_one(Index dim, Fields& fields) {
    typename Concrete<T>::Options options;
    options.describe(fields);
    return std::unique_ptr<Base<T>>(new Concrete<T>(dim, options));
  }

  void (*describe_)(Fields&) = nullptr;
  std::tuple<Maker<float>, Maker<double>, Maker<std::complex<float>>, Maker<std::complex<double>>>
      makers_;
};

/// All that is known of one filter. Its settings, listing, Python class, reference page and generic
/// tests derive from this.
struct Entry {
  About about;
  Family family;
  Factory<Learner> factory;

  template <template <class> class Algorithm>
  static Entry of(Family family) {
    return {Algorithm<double>::about, family, Factory<Learner>::of<Algorithm>()};
  }
};

struct MapEntry {
  std::string_view name;
  std::string_view title;
  Factory<FeatureMap> factory;

  std::vector<Field> fields() const {
    return list_fields([&](Fields& fields) { factory.describe(fields); });
  }
};

}  // namespace kadapt
