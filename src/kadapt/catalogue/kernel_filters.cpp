#include "kadapt/catalogue/catalogue.hpp"
#include "kadapt/kernel/ald_krls.hpp"
#include "kadapt/kernel/dklms.hpp"
#include "kadapt/kernel/ex_krls.hpp"
#include "kadapt/kernel/fb_klms.hpp"
#include "kadapt/kernel/feature_klms.hpp"
#include "kadapt/kernel/hybrid.hpp"
#include "kadapt/kernel/kap.hpp"
#include "kadapt/kernel/kapa.hpp"
#include "kadapt/kernel/kapsm.hpp"
#include "kadapt/kernel/klms.hpp"
#include "kadapt/kernel/knlms.hpp"
#include "kadapt/kernel/krls_t.hpp"
#include "kadapt/kernel/l2_klms.hpp"
#include "kadapt/kernel/multikernel.hpp"
#include "kadapt/kernel/norma.hpp"
#include "kadapt/kernel/phypass.hpp"
#include "kadapt/kernel/qklms.hpp"
#include "kadapt/kernel/qklms_fb.hpp"
#include "kadapt/kernel/selective_klms.hpp"
#include "kadapt/kernel/sparse_klms.hpp"
#include "kadapt/kernel/windowed_krls.hpp"

namespace kadapt {

std::vector<Entry> kernel_filters() {
  return {
      Entry::of<Hybrid>(Family::kernel),      Entry::of<Klms>(Family::kernel),
      Entry::of<Dklms>(Family::kernel),       Entry::of<NysKlms>(Family::kernel),
      Entry::of<NysDklms>(Family::kernel),    Entry::of<Qklms>(Family::kernel),
      Entry::of<Qdklms>(Family::kernel),      Entry::of<Knlms>(Family::kernel),
      Entry::of<Norma>(Family::kernel),       Entry::of<RffKlms>(Family::kernel),
      Entry::of<FbKlms>(Family::kernel),      Entry::of<QklmsFb>(Family::kernel),
      Entry::of<KlmsCsl1>(Family::kernel),    Entry::of<KlmsCsal1>(Family::kernel),
      Entry::of<NoveltyKlms>(Family::kernel), Entry::of<SurpriseKlms>(Family::kernel),
      Entry::of<Kmc>(Family::kernel),         Entry::of<Kap>(Family::kernel),
      Entry::of<Kapa>(Family::kernel),        Entry::of<Nkapa>(Family::kernel),
      Entry::of<Kapsm>(Family::kernel),       Entry::of<Phypass>(Family::kernel),
      Entry::of<Mknlms>(Family::kernel),      Entry::of<Mxklms>(Family::kernel),
      Entry::of<L2Klms>(Family::kernel),      Entry::of<AldKrls>(Family::kernel),
      Entry::of<SwKrls>(Family::kernel),      Entry::of<FbKrls>(Family::kernel),
      Entry::of<ExKrls>(Family::kernel),      Entry::of<KrlsT>(Family::kernel),
  };
}

}  // namespace kadapt
