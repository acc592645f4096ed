#include <fmt/core.h>

#include <array>

#include "cli/json.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "kadapt/batch/spikes/recovery.hpp"
#include "kadapt/catalogue/batch_model.hpp"

namespace kadapt::cli {
namespace {

using Lines = std::vector<std::vector<std::string>>;

constexpr std::array kFamilies{"kernel", "linear", "tapped"};
constexpr std::array kHeadings{"Kernel filters", "Linear rules, on any vector or feature map",
                               "Linear filters on a delay line"};

std::string default_of(const Field& field) {
  return field.fixed_default ? field.fixed_default->text() : field.rule;
}

std::string option_table(const std::vector<Field>& fields) {
  Lines lines;
  for (const Field& field : fields) {
    lines.push_back({"  " + field.name, field.help});
    lines.push_back({"", fmt::format("  {}; default: {}", field.allowed(), default_of(field))});
  }
  return tabulate(lines);
}

Json to_json(const std::vector<Field>& fields) {
  Json all = Json::array();
  for (const Field& field : fields) {
    all.push_back({{"name", field.name},
                   {"help", field.help},
                   {"allowed", field.allowed()},
                   {"default", default_of(field)}});
  }
  return all;
}

Json to_json(const Entry& entry) {
  const About& about = entry.about;
  return {{"name", about.name},     {"class", about.class_name},
          {"title", about.title},   {"family", kFamilies[int(entry.family)]},
          {"source", about.source}, {"options", to_json(Blueprint(about.name).fields())}};
}

/// Anything but a filter that has a name and options.
struct Method {
  std::string_view group;
  std::string_view name;
  std::string_view title;
  std::vector<Field> fields;

  Json json() const { return {{"name", name}, {"title", title}, {"options", to_json(fields)}}; }
};

std::vector<Method> other_methods() {
  std::vector<Method> all;
  for (const MapEntry& map : feature_maps())
    all.push_back({"maps", map.name, map.title, map.fields()});
  for (const BatchEntry& model : batch_models())
    all.push_back({"batch", model.name, model.title, model.fields()});
  all.push_back({"batch", "spikes", "Off-the-grid spike recovery, for kadapt spikes",
                 list_fields<spikes::RecoveryOptions>()});
  return all;
}

void list_as_json() {
  Json all;
  for (const Entry& entry : catalogue()) all["filters"].push_back(to_json(entry));
  for (const Method& method : other_methods())
    all[std::string(method.group)].push_back(method.json());
  print(to_text(all));
}

void list_as_text() {
  Lines lines;
  const auto add = [&](std::string_view name, std::string_view title) {
    lines.push_back({"  " + std::string(name), std::string(title)});
  };
  for (int family = 0; family < std::ssize(kHeadings); ++family) {
    lines.push_back({kHeadings[family]});
    for (const Entry& entry : catalogue()) {
      if (entry.family == Family(family)) add(entry.about.name, entry.about.title);
    }
  }
  for (std::string_view group; const Method& method : other_methods()) {
    if (method.group != group)
      lines.push_back({method.group == "maps" ? "Feature maps, for --set map=NAME"
                                              : "Batch methods, for kadapt fit --model NAME"});
    group = method.group;
    add(method.name, method.title);
  }
  print(tabulate(lines) + "\nkadapt list NAME shows the options of one.\n");
}

}  // namespace

int list(const Options& options) {
  const bool json = options.output.json;
  const std::vector<Method> others = other_methods();
  const auto other =
      std::ranges::find(others, options.name == "smooth" ? "local" : options.name, &Method::name);
  if (options.name.empty()) {
    json ? list_as_json() : list_as_text();
  } else if (other != others.end()) {
    print(
        json ? to_text(other->json())
             : fmt::format("{}: {}\n\n{}", other->name, other->title, option_table(other->fields)));
  } else {
    const Blueprint blueprint(options.name);
    const About& about = blueprint.entry().about;
    json ? print(to_text(to_json(blueprint.entry())))
         : print(fmt::format("{}: {}\n{}\n\n{}", about.name, about.title, about.source,
                             option_table(blueprint.fields())));
  }
  return 0;
}

}  // namespace kadapt::cli
