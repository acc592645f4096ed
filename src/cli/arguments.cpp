#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>

#include "cli/options.hpp"
#include "kadapt/core/parallel.hpp"

namespace kadapt::cli {
namespace {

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
    repeated("--set", "KEY=VALUE", "An option of the filter; see kadapt list NAME",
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

  Command& report() {
    option("--report", "FILE.html", "A self-contained page of plots", options_.output.report);
    return *this;
  }

 private:
  CLI::App& app_;
  Options& options_;
  std::string group_ = "Options";
};

using Action = int (*)(const Options&);

std::map<std::string, Action> declare_commands(CLI::App& app, Options& options) {
  Command learn(app, "run", "Learn from a stream, predicting each row before learning it", options);
  learn.data().scored().model("The filter (default: auto)").results().rows_out().report();
  learn.option("--save", "FILE", "Save the whole state at the end", options.output.save);
  learn.option("--checkpoint", "N|Ns", "Also save it every N rows, or N seconds",
               options.output.checkpoint);
  learn.option("--load", "FILE", "Go on from a saved state", options.load);

  Command apply(app, "predict", "Apply a saved model, with its weights frozen", options);
  apply.app().add_option("MODEL", options.load, "A saved model")->required()->type_name("");
  apply.data().scored();
  apply.flag("--free-run", "Simulate: after the --skip rows, feed back predictions for targets",
             options.outlook.free_run);
  apply.number<Index>(
      "--horizon", "Predict each row from N rows before; a series is also forecast N past its end",
      at_least(1), [&](Index n) {
        options.outlook.horizon = n;
        options.forecast = true;
      });
  apply.flag("--restart", "Start the lags from zeros, not from where learning stopped",
             options.outlook.restart);
  apply.results().rows_out().report();

  Command race(app, "compare", "Run many filters on the same data: error, size and time", options);
  race.data().scored().model("Filters, as A,B,C (default: all)").results().report();

  Command search(app, "tune", "Search the options of one filter that --set leaves free", options);
  search.data().scored();
  search.number<Index>("--rows", "How many rows to use (default: 10000)", between(8, 1e7),
                       [&](Index n) { options.rows = n; });
  search.model("The filter (default: hybrid)").results();

  Command catalogue(app, "list", "Show the filters, or the options of one", options);
  catalogue.app().add_option("NAME", options.name, "A filter")->type_name("");
  catalogue.flag("--json", "Print as JSON", options.output.json);

  Command signal(app, "generate", "Write a benchmark signal as CSV", options);
  signal.app()
      .add_option("NAME", options.name, "The signal; leave it out to see them all")
      ->type_name("");
  signal.number<Index>("--rows", "How many (default: 5000)", at_least(1),
                       [&](Index n) { options.rows = n; });
  signal.number<double>("--noise", "Standard deviation of the added noise", at_least(0),
                        [&](double noise) { options.noise = noise; });
  signal.number<Index>("--seed", "Seed of the random numbers", at_least(0),
                       [&](Index n) { options.seed = n; });
  signal.option("--out", "FILE", "Default: standard output", options.output.out);

  return {{"run", run},   {"predict", predict}, {"compare", compare},
          {"tune", tune}, {"list", list},       {"generate", generate}};
}

}  // namespace

int run_command_line(int argc, char** argv) {
  CLI::App app("Kernel adaptive filtering: learns a nonlinear system from a stream.", "kadapt");
  app.set_version_flag("--version", "kadapt " KADAPT_VERSION);
  app.require_subcommand(1);
  app.get_formatter()->column_width(34);
  Options options;
  const auto actions = declare_commands(app, options);

  if (argc == 1) {
    std::fputs(app.help().c_str(), stderr);
    return 2;
  }
  if (argv[1][0] != '-' && !actions.contains(argv[1])) {
    std::vector<std::string> known;
    for (const auto& [name, action] : actions) known.push_back(name);
    throw_unknown("command", argv[1], known);
  }
  for (CLI::App* command : app.get_subcommands({})) command->allow_extras();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    throw UsageError(error.what() + std::string("; see kadapt ") +
                     (argv[1][0] == '-' ? "" : argv[1]) + " --help");
  }

  const CLI::App& command = *app.get_subcommands()[0];
  std::vector<std::string> known;
  for (const CLI::Option* option : command.get_options()) {
    if (option->nonpositional()) known.push_back(option->get_name());
    if (option->get_group() == "Model" && option->count() > 0)
      options.model.given.push_back(option->get_name());
  }
  for (const std::string& extra : command.remaining()) {
    if (extra.starts_with("--")) throw_unknown("option", extra, known);
  }
  if (!command.remaining().empty())
    throw UsageError("unexpected argument '" + command.remaining()[0] + "'");
  return actions.at(command.get_name())(options);
}

}  // namespace kadapt::cli
