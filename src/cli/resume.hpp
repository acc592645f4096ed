#pragma once

#include "cli/stream.hpp"
#include "kadapt/io/model_file.hpp"

namespace kadapt::cli {

/// As `ModelFile::restore`, with the path in any error.
template <class Load>
auto restore(const ModelFile& file, const std::string& path, const Load& load) {
  try {
    return file.restore(load);
  } catch (const DataError& error) {
    throw DataError(path + ": " + error.what());
  }
}

std::unique_ptr<AnyModel> load_model(const ModelFile& file, const std::string& path);

/// The columns for a saved model of `inputs` inputs: by name where both it and the data have names,
/// and otherwise by position. Unless `needs_target`, the data may lack one.
Selection match_columns(const Layout& layout, const DataOptions& options, const ModelFile& file,
                        Index inputs, bool needs_target);

/// The model that `options.load` names, and the stream of the columns that match it.
struct Resumed {
  std::unique_ptr<AnyModel> model;
  Stream stream;
};
Resumed resume(const Options& options, const ModelFile& file, bool needs_target);

}  // namespace kadapt::cli
