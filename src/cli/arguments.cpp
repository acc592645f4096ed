#include "cli/arguments.hpp"

#include "cli/command.hpp"

namespace kadapt::cli {
namespace {

using Action = int (*)(const Options&);

void declare_batch_commands(CLI::App& app, Options& options) {
  Command smoother(app, "smooth", "Smooth a signal by local regression", options);
  smoother.data().batch_fit();
  smoother.shorthand("span", "X",
                     "Share of the rows in each neighbourhood (default: chosen from the data)");
  smoother.shorthand("bandwidth", "X", "A fixed width instead");
  smoother.shorthand("degree", "N", "Of the local polynomial, 0 to 3 (default: 1)");
  smoother.batch_results();

  Command fitter(app, "fit", "Fit a batch model: GLM, SVM, kernel ridge or local regression",
                 options);
  fitter.data().option("--offset", "COL", "A column added to a GLM's linear predictor",
                       options.batch.offset);
  fitter.batch_fit().option("--model", "NAME",
                            "glm, svc, svr, kernel-ridge or local (default: glm)",
                            options.batch.model);
  fitter.batch_results();

  Command finder(app, "spikes", "Locate spikes off the grid, in a signal, image or TIFF stack",
                 options);
  finder.app()
      .add_option("DATA", options.data.paths, "A TIFF, a .npy array or a table")
      ->required()
      ->expected(1)
      ->type_name("");
  finder.option("--sigma", "X[,Y,Z]", "Width of a spot in samples: one, or one for each axis",
                [&](Text text) {
                  const Settings given{{"--sigma", text}};
                  Fields(given, {})("--sigma", options.spikes.sigma, above(0), "");
                });
  finder.shorthand("penalty", "X", "On the sum of the amplitudes (default: from the noise)");
  finder.flag("--volume", "The frames are the planes of one volume", options.spikes.volume);
  finder.option("--target", "COL", "The column of a table that holds the signal",
                options.data.target);
  finder.settings().reading().results().report();
  finder.option("--out", "FILE", "Frame, position and amplitude of each spike", options.output.out);

  Command shrink(app, "compress", "Replace a Gaussian filter's centres by a few freely placed ones",
                 options);
  shrink.app().add_option("MODEL", options.load, "A saved filter")->required()->type_name("");
  shrink.shorthand("centres", "N", "How many to keep (default: as many as --tol needs, up to 200)");
  shrink.shorthand("tol", "X", "Relative squared change at which to stop (default: 0.0001)");
  shrink.option("--save,--out", "FILE", "Save the small model", options.output.save);
  shrink.results();
}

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
  apply.option("--offset", "COL", "A column added to a GLM's linear predictor",
               options.batch.offset);
  apply.results().rows_out().batch_answers().report();

  Command race(app, "compare", "Run many filters on the same data: error, size and time", options);
  race.data().scored().model("Filters, as A,B,C (default: all)").results().report();

  Command search(app, "tune", "Search the options of one filter that --set leaves free", options);
  search.data().scored();
  search.number<Index>("--rows", "How many rows to use (default: 10000)", between(8, 1e7),
                       [&](Index n) { options.rows = n; });
  search.model("The filter (default: hybrid)").results();

  declare_batch_commands(app, options);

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

  return {{"run", run},          {"predict", predict}, {"compare", compare},
          {"tune", tune},        {"list", list},       {"generate", generate},
          {"fit", fit},          {"smooth", smooth},   {"spikes", find_spikes},
          {"compress", compress}};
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
