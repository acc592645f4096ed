#include "kadapt/catalogue/catalogue.hpp"
#include "kadapt/linear/lms.hpp"
#include "kadapt/linear/rls.hpp"

namespace kadapt {

std::vector<Entry> linear_filters() {
  constexpr Family kLinear = Family::linear;
  return {
      Entry::of<Lms>(kLinear),
      Entry::of<Nlms>(kLinear),
      Entry::of<Rls>(kLinear),
  };
}

}  // namespace kadapt
