#include "kadapt/catalogue/catalogue.hpp"

#include "kadapt/parts/fourier_map.hpp"
#include "kadapt/parts/nystrom_map.hpp"
#include "kadapt/parts/polynomial_maps.hpp"

namespace kadapt {
namespace {

template <class Item, class Name>
const Item& find(const std::vector<Item>& items, std::string_view what, std::string_view name,
                 const Name& name_of) {
  const auto found = std::ranges::find(items, name, name_of);
  if (found != items.end()) return *found;
  std::vector<std::string> known;
  known.reserve(items.size());
  for (const Item& item : items) known.emplace_back(name_of(item));
  throw_unknown(what, name, known);
}

}  // namespace

const std::vector<Entry>& catalogue() {
  static const std::vector<Entry> kEntries = [] {
    std::vector<Entry> all = kernel_filters();
    std::ranges::copy(linear_filters(), std::back_inserter(all));
    return all;
  }();
  return kEntries;
}

const std::vector<MapEntry>& feature_maps() {
  static const std::vector<MapEntry> kMaps{
      {"nystrom", "Whitened kernel values at landmarks", Factory<FeatureMap>::of<NystromMap>()},
      {"fourier", "Random Fourier features of the Gaussian kernel",
       Factory<FeatureMap>::of<FourierMap>()},
      {"volterra", "Every product of inputs up to a degree",
       Factory<FeatureMap>::of<VolterraMap>()},
      {"taps", "The inputs as they are", Factory<FeatureMap>::of<IdentityMap>()},
  };
  return kMaps;
}

const Entry& find_filter(std::string_view name) {
  return find(catalogue(), "filter", name, [](const Entry& entry) { return entry.about.name; });
}

const MapEntry& find_map(std::string_view name) {
  return find(feature_maps(), "map", name, [](const MapEntry& entry) { return entry.name; });
}

}  // namespace kadapt
