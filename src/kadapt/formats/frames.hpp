#pragma once

#include "kadapt/formats/table.hpp"

namespace kadapt {

/// Arrays of one shape, read in order. Errors are DataError, and name the file.
class Frames {
 public:
  Frames() = default;
  Frames(const Frames&) = delete;
  Frames& operator=(const Frames&) = delete;
  virtual ~Frames() = default;

  Index count() const { return count_; }
  const std::vector<Index>& shape() const { return shape_; }
  /// Each value is then two numbers.
  bool complex() const { return complex_; }

  /// Appends the next frame, with its last axis running fastest.
  virtual void read(std::vector<double>& samples) = 0;

 protected:
  Index count_ = 1;
  std::vector<Index> shape_;
  bool complex_ = false;
};

/// The pages of a TIFF; a .npy array, whose first axis of three counts frames; a table with no
/// header, as an image; or else one column of a table, which is `column` or the last.
std::unique_ptr<Frames> open_frames(const std::string& path, const std::string& column,
                                    const TextOptions& options);

std::unique_ptr<Frames> open_tiff(const std::string& path);

}  // namespace kadapt
