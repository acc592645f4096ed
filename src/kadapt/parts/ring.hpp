#pragma once

#include "kadapt/core/archive.hpp"

namespace kadapt {

/// Places for the latest `capacity` samples, which take turns.
class Ring {
 public:
  explicit Ring(Index capacity) : capacity_(capacity) {}

  Index capacity() const { return capacity_; }
  /// Places from 0 up to this are in use.
  Index size() const { return size_; }
  bool full() const { return size_ == capacity_; }

  /// Returns the place for a new sample: the oldest one's, once all are in use.
  Index advance() {
    newest_ = newest_ + 1 < capacity_ && size_ > 0 ? newest_ + 1 : 0;
    size_ = std::min(size_ + 1, capacity_);
    return newest_;
  }
  /// The place of the sample `age` before the newest.
  Index place(Index age) const {
    return newest_ >= age ? newest_ - age : newest_ - age + capacity_;
  }

  void state(Archive& archive) {
    archive("ring size", size_, capacity_);
    archive("ring newest", newest_, capacity_ - 1);
    Archive::require(full() || newest_ == std::max<Index>(size_ - 1, 0), "ring");
  }

 private:
  Index capacity_;
  Index size_ = 0;
  Index newest_ = 0;
};

}  // namespace kadapt
