#include "kadapt/catalogue/catalogue.hpp"
#include "kadapt/linear/affine_projection.hpp"
#include "kadapt/linear/block_lms.hpp"
#include "kadapt/linear/centred_nlms.hpp"
#include "kadapt/linear/decorrelated_lms.hpp"
#include "kadapt/linear/equalisers.hpp"
#include "kadapt/linear/error_rules.hpp"
#include "kadapt/linear/filtered_x.hpp"
#include "kadapt/linear/frequency_domain.hpp"
#include "kadapt/linear/kalman.hpp"
#include "kadapt/linear/lattice_rls.hpp"
#include "kadapt/linear/leaky.hpp"
#include "kadapt/linear/lms.hpp"
#include "kadapt/linear/proportionate.hpp"
#include "kadapt/linear/qr_rls.hpp"
#include "kadapt/linear/rls.hpp"
#include "kadapt/linear/sign_data.hpp"
#include "kadapt/linear/transform_domain.hpp"
#include "kadapt/linear/variable_step.hpp"

namespace kadapt {

std::vector<Entry> linear_filters() {
  return {
      Entry::of<Lms>(Family::linear),
      Entry::of<Nlms>(Family::linear),
      Entry::of<Rls>(Family::linear),
      Entry::of<QrRls>(Family::linear),
      Entry::of<Kalman>(Family::linear),
      Entry::of<AffineProjection>(Family::linear),
      Entry::of<DecorrelatedLms>(Family::linear),
      Entry::of<ProportionateNlms>(Family::linear),
      Entry::of<LeakyLms>(Family::linear),
      Entry::of<ProbLms>(Family::linear),
      Entry::of<LmsNewton>(Family::linear),
      Entry::of<TransformDomainLms>(Family::linear),
      Entry::of<BlockLms>(Family::linear),
      Entry::of<Lmf>(Family::linear),
      Entry::of<Nlmf>(Family::linear),
      Entry::of<Gmcc>(Family::linear),
      Entry::of<Llncosh>(Family::linear),
      Entry::of<SignErrorLms>(Family::linear),
      Entry::of<SignDataLms>(Family::linear),
      Entry::of<SignSignLms>(Family::linear),
      Entry::of<SignSignNlms>(Family::linear),
      Entry::of<DualSignLms>(Family::linear),
      Entry::of<PowerOfTwoLms>(Family::linear),
      Entry::of<SetMembershipNlms>(Family::linear),
      Entry::of<SetMembershipAp>(Family::linear),
      Entry::of<Gngd>(Family::linear),
      Entry::of<VslmsMathews>(Family::linear),
      Entry::of<VslmsAng>(Family::linear),
      Entry::of<VslmsBenveniste>(Family::linear),
      Entry::of<CentredNlms>(Family::linear),
      Entry::of<FilteredXLms>(Family::linear),
      Entry::of<ConstantModulus>(Family::linear),
      Entry::of<DecisionDirected>(Family::linear),
      Entry::of<FrequencyDomainNlms>(Family::tapped),
      Entry::of<LatticeRls>(Family::tapped),
  };
}

}  // namespace kadapt
