#pragma once

#include "cli/stream.hpp"

namespace kadapt::cli {

/// The first rows of a stream, in memory.
class Dataset {
 public:
  explicit Dataset(Stream& stream, Index most = std::numeric_limits<Index>::max());

  Index size() const { return size_; }
  Chunk first(Index count) const {
    return {{inputs_.data(), count, dim_}, Input<double>(targets_).first(count * target_parts_)};
  }

 private:
  Index target_parts_;
  Index dim_;
  Index size_ = 0;
  std::vector<double> inputs_;
  std::vector<double> targets_;
};

}  // namespace kadapt::cli
