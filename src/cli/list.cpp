#include <fmt/core.h>

#include <array>

#include "cli/json.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"

namespace kadapt::cli {
namespace {

using Lines = std::vector<std::vector<std::string>>;

constexpr std::array kFamilies{"kernel", "linear", "tapped"};
constexpr std::array kHeadings{"Kernel filters", "Linear rules, on any vector or feature map",
                               "Linear filters on a delay line"};

std::string default_of(const Field& field) {
  return field.fixed_default ? field.fixed_default->text() : field.rule;
}

std::vector<Field> fields_of(const MapEntry& map) {
  const Settings none;
  Fields fields(none, {});
  map.factory.describe(fields);
  return fields.seen();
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

void list_as_json() {
  Json all{{"filters", Json::array()}, {"maps", Json::array()}};
  for (const Entry& entry : catalogue()) all["filters"].push_back(to_json(entry));
  for (const MapEntry& map : feature_maps()) {
    all["maps"].push_back(
        {{"name", map.name}, {"title", map.title}, {"options", to_json(fields_of(map))}});
  }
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
  lines.push_back({"Feature maps, for --set map=NAME"});
  for (const MapEntry& map : feature_maps()) add(map.name, map.title);
  print(tabulate(lines) + "\nkadapt list NAME shows the options of one.\n");
}

}  // namespace

int list(const Options& options) {
  const bool json = options.output.json;
  if (options.name.empty()) {
    json ? list_as_json() : list_as_text();
  } else if (const auto map = std::ranges::find(feature_maps(), options.name, &MapEntry::name);
             map != feature_maps().end()) {
    json ? print(to_text(to_json(fields_of(*map))))
         : print(fmt::format("{}: {}\n\n{}", map->name, map->title, option_table(fields_of(*map))));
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
