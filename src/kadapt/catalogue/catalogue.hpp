#pragma once

#include <vector>

#include "kadapt/catalogue/entry.hpp"

namespace kadapt {

/// Every filter, kernel filters first.
const std::vector<Entry>& catalogue();
const std::vector<MapEntry>& feature_maps();

/// Throw UsageError for an unknown name.
const Entry& find_filter(std::string_view name);
const MapEntry& find_map(std::string_view name);

std::vector<Entry> kernel_filters();
std::vector<Entry> linear_filters();

}  // namespace kadapt
