#include "kadapt/pipeline/recipe.hpp"

#include <fmt/core.h>

#include "kadapt/catalogue/blueprint.hpp"

namespace kadapt {
namespace {

/// A series with no other advice is forecast from this many past values.
constexpr Index kSeriesLags = 10;

Lags common(const Lags& a, const Lags& b) {
  Lags both;
  std::ranges::set_intersection(a, b, std::back_inserter(both));
  return both;
}

void require_past(const Lags& target) {
  if (!target.empty() && target.front() == 0) {
    throw UsageError(
        "lags of the target, or of a lone column, start at 1: lag 0 is the value to be predicted");
  }
}

void window_state(Archive& archive, Window& window) {
  std::string inputs = window.inputs ? format_input_lags(*window.inputs) : "";
  std::string target = window.target ? format_lags(*window.target) : "";
  archive("input lags", inputs);
  archive("target lags", target);
  if (!archive.loading()) return;
  if (!inputs.empty()) window.inputs = parse_input_lags(inputs);
  if (!target.empty()) window.target = parse_lags(target);
}

}  // namespace

Window Window::completed(Index count) const {
  std::vector<Lags> each = inputs.value_or(std::vector<Lags>(1));
  if (each.size() == 1) {
    require_within_limit("inputs per row", count * std::ssize(each[0]), 4 * limits::kInputs);
    each.assign(count, Lags(each[0]));
  }
  if (std::ssize(each) != count) {
    throw UsageError(fmt::format("there are {} inputs but {} lists of lags", count, each.size()));
  }
  return {each, target.value_or(Lags())};
}

std::vector<Taps> Window::taps() const {
  std::vector<Taps> all;
  for (const Lags& lags : *inputs) all.push_back({std::ssize(all), lags});
  all.push_back({std::ssize(all), *target});
  return all;
}

Index Window::size() const {
  Index total = std::ssize(*target);
  for (const Lags& lags : *inputs) total += std::ssize(lags);
  return total;
}

Index Window::depth() const {
  Index deepest = 0;
  for (const Taps& signal : taps()) {
    if (!signal.lags.empty()) deepest = std::max(deepest, signal.lags.back());
  }
  return deepest;
}

std::vector<Lags> parse_input_lags(std::string_view text) {
  std::vector<Lags> each;
  Index total = 0;
  for (const std::string_view piece : split(text, '/')) {
    total += std::ssize(each.emplace_back(parse_lags(piece)));
    require_within_limit("lags", total, limits::kInputs);
  }
  return each;
}

std::string format_input_lags(const std::vector<Lags>& lags) {
  if (lags.empty()) return "none";
  std::string text = format_lags(lags[0]);
  if (std::ranges::count(lags, lags[0]) == std::ssize(lags)) return text;
  for (std::size_t i = 1; i < lags.size(); ++i) text += '/' + format_lags(lags[i]);
  return text;
}

void Recipe::check() const { const Blueprint blueprint(automatic() ? "hybrid" : filter, settings); }

Recipe Recipe::completed(Index inputs) const {
  Recipe full = *this;
  Window& window = full.lags;
  if (inputs == 0 && !window.target) {
    const bool has_lags = window.inputs && !window.inputs->empty();
    window.target = has_lags ? window.inputs->front() : lag_range(1, kSeriesLags);
  }
  if (!window.inputs) window.inputs = std::vector<Lags>(1, {0});
  window = window.completed(inputs);
  require_past(*window.target);

  if (Window& kernel = full.kernel_lags; kernel.given()) {
    if (!kernel.target) {
      const Lags& shared = kernel.inputs->empty() ? Lags() : kernel.inputs->front();
      kernel.target = inputs == 0 ? shared : common(shared, *window.target);
    }
    if (!kernel.inputs) kernel.inputs = window.inputs;
    kernel = kernel.completed(inputs);
    require_past(*kernel.target);
    if (kernel.size() == 0) throw UsageError("the kernel's lags leave it no input");
    if (kernel == window) kernel = {};
  }
  if (window.size() == 0) throw UsageError("the lags leave the filter no input");
  return full;
}

std::string Recipe::flags() const {
  std::string text = "--filter " + filter;
  const auto add = [&](std::string_view prefix, const Window& window, bool always) {
    if (window.inputs && !window.inputs->empty()) {
      text += fmt::format(" --{}lags {}", prefix, format_input_lags(*window.inputs));
    }
    if (window.target && (always || !window.target->empty())) {
      text += fmt::format(" --{}target-lags {}", prefix, format_lags(*window.target));
    }
  };
  add("", lags, false);
  add("kernel-", kernel_lags, lags.target && !lags.target->empty());
  if (!scale) text += " --scale none";
  for (const auto& [key, value] : settings) text += fmt::format(" --set {}={}", key, value.text());
  return text;
}

void Recipe::state(Archive& archive) {
  archive("recipe", filter);
  archive("settings", settings);
  window_state(archive, lags);
  window_state(archive, kernel_lags);
  archive("scale", scale);
}

}  // namespace kadapt
