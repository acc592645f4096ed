#include "kadapt/parts/hybrid_features.hpp"

namespace kadapt {

void HybridLayout::describe(Fields& field) {
  constexpr Guess kUnitLength =
      follows::quantity("1/rms ‖x‖", [](const Survey& s) { return 1 / std::sqrt(s.energy); });
  field("balance", balance, above(0),
        "Factor on the linear inputs, against kernel features of length 1", kUnitLength);
  field("kernel-inputs", kernel_inputs, between(0, limits::kInputs),
        "The last so many inputs go to the kernel alone; with 0, both parts see all");
  field("phase", phase, between(0, limits::kInputs),
        "Complex data: the input, from 1, whose phase is taken out of each sample; 0 for none");
}

template <Scalar T>
HybridFeatures<T>::HybridFeatures(Index dim, const HybridLayout& layout)
    : layout_(layout),
      tap_parts_((dim - layout.kernel_inputs) * kParts<T>),
      kernel_parts_((layout.kernel_inputs > 0 ? layout.kernel_inputs : dim) * kParts<T>) {
  Fields::require(layout.kernel_inputs <= dim, "kernel-inputs is more than the number of inputs");
  Fields::require(layout.phase <= dim, "phase is more than the number of inputs");
  Fields::require(layout.phase == 0 || Complex<T>, "phase needs complex data");
}

template <Scalar T>
void HybridFeatures<T>::assign(Rows<T> x) {
  inputs_.resize(x.count, x.dim * kParts<T>);
  convert<double, RealOf<T>>(inputs_.grid(), as_real(x));
  if constexpr (Complex<T>) {
    turns_.resize(x.count);
    for (Index i = 0; i < x.count && layout_.phase > 0; ++i) {
      auto* row = reinterpret_cast<Wide<T>*>(inputs_[i].data());
      const Wide<T> reference = row[layout_.phase - 1];
      turns_[i] = squared(reference) > 0 ? conjugate(sign(reference)) : 1;
      for (Index j = 0; j < x.dim; ++j) row[j] = times(row[j], turns_[i]);
    }
  }
}

template <Scalar T>
Rows<double> HybridFeatures<T>::beside(Rows<double> z) {
  features_.resize(z.count, linear_dim() + z.dim);
  for (Index i = 0; i < z.count; ++i) {
    double* to = std::ranges::transform(inputs_[i].first(tap_parts_), features_[i].data(),
                                        [gain = layout_.balance](double v) { return gain * v; })
                     .out;
    if (layout_.phase > 0) {  // a constant in the target is not constant once turned
      *to++ = std::real(turns_[i]);
      *to++ = std::imag(turns_[i]);
    }
    *to++ = kBias;
    std::ranges::copy(z[i], to);
  }
  return features_.grid();
}

KADAPT_INSTANTIATE(HybridFeatures);

}  // namespace kadapt
