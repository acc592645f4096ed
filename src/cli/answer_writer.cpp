#include "cli/answer_writer.hpp"

namespace kadapt::cli {

AnswerWriter::AnswerWriter(const std::string& path, const Stream& stream, ScalarType type,
                           bool variance)
    : parts_(type.parts()), errors_(stream.selection().target.has_value()), variance_(variance) {
  const std::string extension = extension_of(path);
  if (extension == ".wav" || extension == ".flac") {
    const auto rate = stream.table().layout().rate;
    if (!rate)
      throw UsageError("audio can be written only from a recording, which has a sample rate");
    if (variance) throw UsageError("--variance needs CSV output");
    predictions_ = !errors_;
    writer_ = create_audio(path, int(parts_), *rate);
    return;
  }
  if (extension == ".npy" || extension == ".mat" || extension.starts_with(".sigmf")) {
    throw UsageError("--out writes CSV, WAV or FLAC, not " + extension);
  }
  std::vector<std::string> names;
  const auto add = [&](const std::string& name) {
    names.push_back(type.complex ? name + "_re" : name);
    if (type.complex) names.push_back(name + "_im");
  };
  add("prediction");
  if (errors_) add("error");
  if (variance_) names.emplace_back("variance");
  writer_ = create_csv(path, names, {.single = type.single});
}

void AnswerWriter::write(const Chunk& chunk, const Answers& answers) {
  cells_.clear();
  for (Index i = 0; i < chunk.size(); ++i) {
    const Index first = i * parts_;
    for (Index j = first; j < first + parts_ && predictions_; ++j)
      cells_.push_back(answers.prediction[j]);
    for (Index j = first; j < first + parts_ && errors_; ++j) {
      cells_.push_back(chunk.targets[j] - answers.prediction[j]);
    }
    if (variance_) cells_.push_back(answers.variance[i]);
  }
  writer_->write({cells_.data(), chunk.size(), std::ssize(cells_) / chunk.size()});
}

}  // namespace kadapt::cli
