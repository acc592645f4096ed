#include "kadapt/catalogue/catalogue.hpp"

#include "kadapt/batch/convolution/convolution_map.hpp"
#include "kadapt/parts/fourier_map.hpp"
#include "kadapt/parts/nystrom_map.hpp"
#include "kadapt/parts/polynomial_maps.hpp"

namespace kadapt {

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
      {"convolution", "A bank of convolutions, rectified and pooled",
       Factory<FeatureMap>::of<ConvolutionMap>()},
      {"taps", "The inputs as they are", Factory<FeatureMap>::of<IdentityMap>()},
  };
  return kMaps;
}

const Entry& find_filter(std::string_view name) {
  return find_named(catalogue(), "filter", name,
                    [](const Entry& entry) { return entry.about.name; });
}

const MapEntry& find_map(std::string_view name) {
  return find_named(feature_maps(), "map", name, [](const MapEntry& entry) { return entry.name; });
}

}  // namespace kadapt
