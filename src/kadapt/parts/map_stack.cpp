#include "kadapt/parts/map_stack.hpp"

namespace kadapt {

template <Scalar T>
MapStack<T>::MapStack(std::vector<std::unique_ptr<FeatureMap<T>>> maps) : maps_(std::move(maps)) {
  for (const auto& map : maps_) offsets_.push_back(offsets_.back() + map->width());
  require_within_limit("features", width(), limits::kInputs);
}

template <Scalar T>
Index MapStack<T>::size() const {
  Index total = 0;
  for (const auto& map : maps_) total += map->size();
  return total;
}

template <Scalar T>
bool MapStack<T>::at_budget() const {
  return std::ranges::any_of(maps_, [](const auto& map) { return map->at_budget(); });
}

template <Scalar T>
Matrix<double> MapStack<T>::centres() const {
  for (const auto& map : maps_) {
    if (Matrix<double> centres = map->centres(); centres.count() > 0) return centres;
  }
  return {};
}

template <Scalar T>
void MapStack<T>::transform(Rows<T> x, Grid<T> features) const {
  for (std::size_t i = 0; i < maps_.size(); ++i) {
    maps_[i]->transform(x, features.columns(offsets_[i], maps_[i]->width()));
  }
}

// The map that learns may stop early; the others hold no state, so their extra rows are dropped.
template <Scalar T>
Rows<T> MapStack<T>::advance(Rows<T> x) {
  this->features_.resize(this->kBlockRows, width());
  for (std::size_t i = 0; i < maps_.size(); ++i) {
    const Rows<T> part = maps_[i]->advance(x);
    convert<T, T>(this->features_.grid().columns(offsets_[i], part.dim), part);
    x.count = part.count;
  }
  return this->features_.grid().rows(0, x.count);
}

template <Scalar T>
std::optional<Exchange> MapStack<T>::exchange() {
  for (std::size_t i = 0; i < maps_.size(); ++i) {
    if (const auto change = maps_[i]->exchange()) {
      return Exchange{offsets_[i] + change->first, change->rotations};
    }
  }
  return std::nullopt;
}

template <Scalar T>
bool MapStack<T>::wants_preview() const {
  return std::ranges::any_of(maps_, [](const auto& map) { return map->wants_preview(); });
}

template <Scalar T>
void MapStack<T>::preview(Rows<T> x) {
  for (const auto& map : maps_) map->preview(x);
}

template <Scalar T>
std::vector<T> MapStack<T>::publish(std::vector<T> weights) const {
  std::vector<T> all;
  for (std::size_t i = 0; i < maps_.size(); ++i) {
    const auto from = weights.begin() + offsets_[i];
    std::ranges::copy(maps_[i]->publish({from, from + maps_[i]->width()}), std::back_inserter(all));
  }
  return all;
}

template <Scalar T>
std::vector<T> MapStack<T>::unpublish(std::vector<T> weights) const {
  std::vector<T> all;
  for (auto from = weights.begin(); const auto& map : maps_) {
    std::ranges::copy(map->unpublish({from, from + map->size()}), std::back_inserter(all));
    from += map->size();
  }
  return all;
}

template <Scalar T>
void MapStack<T>::state(Archive& archive) {
  for (const auto& map : maps_) map->state(archive);
}

KADAPT_INSTANTIATE(MapStack);

}  // namespace kadapt
