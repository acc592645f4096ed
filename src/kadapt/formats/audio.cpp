#include <sndfile.h>

#include <algorithm>

#include "kadapt/core/errors.hpp"
#include "kadapt/formats/binary_table.hpp"
#include "kadapt/formats/readers.hpp"
#include "kadapt/formats/table_writer.hpp"
#include "kadapt/io/atomic_file.hpp"

namespace kadapt {
namespace {

using Sound = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

class AudioTable final : public CountedTable {
 public:
  explicit AudioTable(const std::string& path)
      : CountedTable(path, 0),
        file_(path),
        sound_(sf_open_fd(file_.descriptor(), SFM_READ, &info_, SF_FALSE), sf_close) {
    if (!sound_) file_.fail(sf_strerror(nullptr));
    rows_ = info_.frames;
    layout_.rate = info_.samplerate;
    layout_.audio = true;
    for (int channel = 1; channel <= info_.channels; ++channel) {
      add_column(stem_of(path) + (info_.channels > 1 ? '.' + std::to_string(channel) : ""), false);
    }
  }

 private:
  Index fetch(Index first, Input<Index> wanted, Grid<double> rows) override {
    frames_.resize(rows.count * info_.channels);
    const Index count = sf_readf_double(sound_.get(), frames_.data(), rows.count);
    if (sf_error(sound_.get()) != SF_ERR_NO_ERROR) file_.fail(sf_strerror(sound_.get()));
    if (count == 0 && info_.frames != SF_COUNT_MAX)
      file_.fail("the file is truncated after " + std::to_string(first) + " samples");
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j < rows.dim; ++j) rows[i][j] = frames_[i * info_.channels + wanted[j]];
    }
    return count;
  }

  InputFile file_;
  SF_INFO info_{};
  Sound sound_;
  std::vector<double> frames_;
};

class AudioWriter final : public TableWriter {
 public:
  AudioWriter(const std::string& path, int channels, double rate)
      : path_(path), file_(path), sound_(nullptr, sf_close) {
    // Floating point cannot clip, but FLAC has none.
    const bool flac = extension_of(path) == ".flac";
    SF_INFO info{
        .samplerate = int(std::clamp(rate, 1.0, 2e9)),
        .channels = channels,
        .format = flac ? SF_FORMAT_FLAC | SF_FORMAT_PCM_24 : SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    sound_.reset(sf_open_fd(file_.descriptor(), SFM_WRITE, &info, SF_FALSE));
    if (!sound_) fail(sf_strerror(nullptr));
    if (flac) sf_command(sound_.get(), SFC_SET_CLIPPING, nullptr, SF_TRUE);
  }

  void write(Rows<double> rows) override {
    constexpr Index kMostSamples = (Index(1) << 30) - 1024;  // four bytes each, in a 32-bit length
    frames_.clear();
    for (Index i = 0; i < rows.count; ++i) {
      for (const double value : rows[i]) frames_.push_back(std::isfinite(value) ? value : 0);
    }
    samples_ += std::ssize(frames_);
    if (samples_ > kMostSamples && extension_of(path_) == ".wav")
      fail("a WAV file holds at most 4 GiB; use .flac");
    if (sf_writef_double(sound_.get(), frames_.data(), rows.count) != rows.count)
      fail(sf_strerror(sound_.get()));
  }

  void commit() override {
    if (const int error = sf_close(sound_.release()); error != 0) fail(sf_error_number(error));
    file_.commit();
  }

 private:
  [[noreturn]] void fail(const char* cause) const {
    throw DataError("cannot write " + path_ + ": " + cause);
  }

  std::string path_;
  AtomicFile file_;
  Sound sound_;
  std::vector<double> frames_;
  Index samples_ = 0;
};

}  // namespace

std::unique_ptr<Table> open_audio(const std::string& path) {
  return std::make_unique<AudioTable>(path);
}

std::unique_ptr<TableWriter> create_audio(const std::string& path, int channels, double rate) {
  return std::make_unique<AudioWriter>(path, channels, rate);
}

}  // namespace kadapt
