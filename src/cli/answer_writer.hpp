#pragma once

#include "cli/stream.hpp"
#include "kadapt/formats/table_writer.hpp"

namespace kadapt::cli {

/// Writes a row of answers for each row of a stream: as CSV or, the error alone, as audio.
class AnswerWriter {
 public:
  AnswerWriter(const std::string& path, const Stream& stream, ScalarType type, bool variance);

  void write(const Chunk& chunk, const Answers& answers);
  void commit() { writer_->commit(); }

 private:
  Index parts_;
  bool predictions_ = true;
  bool errors_;
  bool variance_;
  std::unique_ptr<TableWriter> writer_;
  Vector<double> cells_;
};

}  // namespace kadapt::cli
