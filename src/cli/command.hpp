#pragma once

#include <CLI/CLI.hpp>

#include "cli/options.hpp"
#include "kadapt/core/parallel.hpp"

namespace kadapt::cli {

using Text = const std::string&;

/// Declares the options of one command.
class Command {
 public:
  Command(CLI::App& parent, Text name, Text description, Options& options)
      : app_(*parent.add_subcommand(name, description)), options_(options) {}

  CLI::App& app() { return app_; }

  CLI::Option* option(Text name, Text value, Text help, const std::function<void(Text)>& take) {
    return app_.add_option_function<std::string>(name, take, help)->type_name(value)->group(group_);
  }
  CLI::Option* option(Text name, Text value, Text help, std::string& to) {
    return option(name, value, help, [&to](Text text) { to = text; });
  }
  CLI::Option* flag(Text name, Text help, bool& to) {
    return app_.add_flag(name, to, help)->group(group_);
  }

  /// Calls `take` with the position of the choice.
  CLI::Option* choice(Text name, const std::vector<std::string>& choices, Text help,
                      const std::function<void(Index)>& take) {
    return option(name, CLI::detail::join(choices, "|"), help, [=](Text text) {
      const auto found = std::ranges::find(choices, text);
      if (found == choices.end()) throw_unknown("value of " + name, text, choices);
      take(found - choices.begin());
    });
  }

  template <class Number>
  CLI::Option* number(Text name, Text help, Range range, const std::function<void(Number)>& take) {
    return option(name, std::integral<Number> ? "N" : "X", help, [=](Text text) {
      const Settings given{{name, text}};
      Number value{};
      Fields(given, {})(name, value, range.up_to(std::min(range.high, 1e18)), help);
      take(value);
    });
  }

  CLI::Option* repeated(Text name, Text value, Text help, const std::function<void(Text)>& take) {
    const auto take_all = [take](const std::vector<std::string>& all) {
      std::ranges::for_each(all, take);
    };
    return app_.add_option_function<std::vector<std::string>>(name, take_all, help)
        ->type_name(value)
        ->allow_extra_args(false)
        ->group(group_);
  }

  Command& data() {
    DataOptions& data = options_.data;
    app_.add_option("DATA", data.paths,
                    "A table or recording, or - for standard input; two files are input and target")
        ->required()
        ->expected(1, 2)
        ->type_name("");
    group_ = "Data";
    option("--target", "COL", "The column to predict (default: the last)", data.target);
    repeated("--inputs", "A,B", "The input columns, or none (default: all other numeric ones)",
             [&](Text text) {
               if (!data.inputs) data.inputs.emplace();
               if (text == "none" || text.empty()) return;
               for (const std::string_view name : split(text, ',')) data.inputs->emplace_back(name);
             });
    choice("--missing", {"error", "skip"}, "What a missing value does (default: error)",
           [&](Index i) { data.skip_missing = i == 1; });
    return reading();
  }

  Command& reading() {
    DataOptions& data = options_.data;
    choice("--delimiter", {",", ";", "tab", "space", "|"},
           "Between cells (default: found from the text)",
           [&](Index i) { data.text.delimiter = ",;\t |"[i]; });
    choice("--decimal", {".", ","}, "The decimal mark (default: found from the text)",
           [&](Index i) { data.text.decimal = ".,"[i]; });
    number<Index>("--threads", "Most threads (default: the cores available)",
                  between(1, limits::kThreads), [](Index count) { set_thread_count(int(count)); });
    return *this;
  }

  Command& scored() {
    number<Index>("--skip", "Rows left out of the score", at_least(0),
                  [&data = options_.data](Index n) { data.skip = n; });
    return *this;
  }

  Command& settings() {
    repeated("--set", "KEY=VALUE", "An option of the method; see kadapt list NAME",
             [&recipe = options_.model.recipe](Text text) {
               const auto equals = text.find('=');
               if (equals == std::string::npos)
                 throw UsageError("--set takes KEY=VALUE, not '" + text + "'");
               std::string key(trim(text.substr(0, equals)));
               std::ranges::replace(key, '_', '-');
               recipe.settings[key] = std::string(trim(text.substr(equals + 1)));
             });
    return *this;
  }

  Command& model(Text filter_help) {
    ModelOptions& model = options_.model;
    Recipe& recipe = model.recipe;
    group_ = "Model";
    repeated("--filter", "NAME", filter_help, [&](Text text) {
      for (const std::string_view name : split(text, ',')) model.filters.emplace_back(name);
      recipe.filter = model.filters[0];
    });
    settings();
    option("--lags", "A:B", "Lags of each input; 0:3,24 is a list, and 0:3/9:12 one for each input",
           [&](Text text) { recipe.lags.inputs = parse_input_lags(text); });
    option("--target-lags", "A:B", "Past targets as inputs, A ≥ 1",
           [&](Text text) { recipe.lags.target = parse_lags(text); });
    option("--kernel-lags", "A:B", "The lags that the kernel part sees, where they differ",
           [&](Text text) { recipe.kernel_lags.inputs = parse_input_lags(text); });
    option("--kernel-target-lags", "A:B", "The same for past targets",
           [&](Text text) { recipe.kernel_lags.target = parse_lags(text); });
    choice("--scale", {"auto", "none"}, "Standardise the signals (default: auto)",
           [&](Index i) { recipe.scale = i == 0; });
    choice("--precision", {"f64", "f32"}, "Of the arithmetic (default: f64)",
           [&](Index i) { model.single = i == 1; });
    return *this;
  }

  Command& results() {
    group_ = "Results";
    flag("--json", "Print the summary as one JSON object", options_.output.json);
    return *this;
  }

  Command& rows_out() {
    option("--out", "FILE", "Prediction and error for each row, or - for standard output",
           options_.output.out);
    flag("--variance", "Add the predictive variance to --out", options_.output.variance);
    return *this;
  }

  /// The same as --set KEY=VALUE.
  void shorthand(Text key, Text value, Text help) {
    option("--" + key, value, help,
           [key, &settings = options_.model.recipe.settings](Text text) { settings[key] = text; });
  }

  Command& batch_answers() {
    BatchOptions& batch = options_.batch;
    flag("--standard-error", "Add a local or GLM fit's standard error to --out",
         batch.standard_error);
    number<Index>("--derivative", "Add a local fit's derivative of this order to --out",
                  between(1, 3), [&](Index n) { batch.derivative = n; });
    return *this;
  }

  Command& batch_fit() {
    option("--weights", "COL", "A column of row weights", options_.batch.weights);
    group_ = "Model";
    return settings();
  }

  Command& batch_results() {
    results();
    option("--out", "FILE", "Fitted value and error for each row, or - for standard output",
           options_.output.out);
    option("--save", "FILE", "Save the model, for kadapt predict", options_.output.save);
    return batch_answers().report();
  }

  Command& report() {
    option("--report", "FILE.html", "A self-contained page of plots", options_.output.report);
    return *this;
  }

 private:
  CLI::App& app_;
  Options& options_;
  std::string group_ = "Options";
};

}  // namespace kadapt::cli
