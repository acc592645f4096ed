#include "kadapt/catalogue/catalogue.hpp"
#include "kadapt/kernel/dklms.hpp"
#include "kadapt/kernel/feature_klms.hpp"
#include "kadapt/kernel/hybrid.hpp"
#include "kadapt/kernel/klms.hpp"
#include "kadapt/kernel/qklms.hpp"

namespace kadapt {

std::vector<Entry> kernel_filters() {
  constexpr Family kKernel = Family::kernel;
  return {
      Entry::of<Hybrid>(kKernel),  Entry::of<Klms>(kKernel),  Entry::of<Dklms>(kKernel),
      Entry::of<NysKlms>(kKernel), Entry::of<Qklms>(kKernel),
  };
}

}  // namespace kadapt
