#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kadapt/formats/table.hpp"
#include "kadapt/io/model_file.hpp"
#include "kadapt/pipeline/frozen.hpp"

namespace kadapt::cli {

/// Which rows and columns are read.
struct DataOptions {
  /// One file, or the inputs' and then the target's.
  std::vector<std::string> paths;
  std::string target;
  std::optional<std::vector<std::string>> inputs;
  TextOptions text;
  bool skip_missing = false;
  Index skip = 0;
};

/// What is learned.
struct ModelOptions {
  std::vector<std::string> filters;
  /// With the first of `filters`.
  Recipe recipe;
  bool single = false;
  /// Those of these options that the user gave, as typed.
  std::vector<std::string> given;
};

/// Where the results go.
struct OutputOptions {
  std::string out;
  std::string report;
  std::string save;
  std::string checkpoint;
  bool json = false;
  bool variance = false;
};

/// Of the batch models.
struct BatchOptions {
  std::string model = "glm";
  /// Columns.
  std::string weights;
  std::string offset;
  bool standard_error = false;
  Index derivative = 0;
};

struct SpikeOptions {
  std::vector<double> sigma;
  bool volume = false;
};

struct Options {
  DataOptions data;
  ModelOptions model;
  BatchOptions batch;
  SpikeOptions spikes;
  OutputOptions output;
  std::string load;
  Outlook outlook;
  bool forecast = false;
  /// Of `list` and `generate`.
  std::string name;
  std::optional<Index> rows;
  std::optional<double> noise;
  Index seed = 1;
};

/// Each returns the exit status.
int run(const Options& options);
int predict(const Options& options);
int compare(const Options& options);
int tune(const Options& options);
int fit(const Options& options);
int smooth(const Options& options);
int predict_batch(const Options& options, const ModelFile& file);
int find_spikes(const Options& options);
int compress(const Options& options);
int list(const Options& options);
int generate(const Options& options);

}  // namespace kadapt::cli
