#include "cli/dataset.hpp"

#include "kadapt/core/interrupt.hpp"
#include "kadapt/core/limits.hpp"

namespace kadapt::cli {

Dataset::Dataset(Stream& stream, Index most)
    : target_parts_(!stream.selection().target ? 0
                    : stream.complex()         ? 2
                                               : 1),
      dim_(stream.inputs() * (stream.complex() ? 2 : 1)) {
  while (size_ < most) {
    const Chunk chunk = stream.next(std::min(most - size_, Stream::kChunkRows));
    if (chunk.size() == 0) break;
    size_ += chunk.size();
    require_within_limit("values held in memory", size_ * (dim_ + 1), limits::kCells);
    inputs_.insert(inputs_.end(), chunk.inputs.data, chunk.inputs.data + chunk.size() * dim_);
    targets_.insert(targets_.end(), chunk.targets.begin(), chunk.targets.end());
  }
  stop_if_interrupted();
}

}  // namespace kadapt::cli
