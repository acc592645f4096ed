#pragma once

#include "cli/stream.hpp"
#include "kadapt/io/model_file.hpp"

namespace kadapt::cli {

/// The columns for a saved model of `inputs` inputs: by name where both it and the data have names,
/// and otherwise by position. Unless `needs_target`, the data may lack one.
Selection match_columns(const Layout& layout, const DataOptions& options, const ModelFile& file,
                        Index inputs, bool needs_target);

/// The model that `options.load` names, and the stream of the columns that match it.
struct Resumed {
  std::unique_ptr<AnyModel> model;
  Stream stream;
};
Resumed resume(const Options& options, bool needs_target);

}  // namespace kadapt::cli
