// LIBSVM's text format: on each line a label, then index:value for each input that is not 0.

#include <fmt/core.h>

#include <filesystem>

#include "kadapt/core/limits.hpp"
#include "kadapt/core/settings.hpp"
#include "kadapt/formats/line_reader.hpp"
#include "kadapt/formats/readers.hpp"

namespace kadapt {
namespace {

struct SparseRow {
  double label = 0;
  std::vector<std::pair<Index, double>> values;
};

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  for (const std::string_view piece : split(line.substr(0, line.find('#')), '\t')) {
    for (const std::string_view word : split(piece, ' ')) {
      if (!trim(word).empty() && !word.starts_with("qid:")) words.push_back(trim(word));
    }
  }
  return words;
}

/// Returns the word that is at fault, if any.
std::optional<std::string_view> parse_row(const std::vector<std::string_view>& words,
                                          SparseRow& row) {
  const auto label = parse_number(words[0]);
  if (!label) return words[0];
  row = {*label};
  for (const std::string_view word : std::span(words).subspan(1)) {
    const auto colon = word.find(':');
    if (colon == std::string_view::npos) return word;
    const double index = parse_number(word.substr(0, colon)).value_or(-1);
    const auto value = parse_number(word.substr(colon + 1));
    if (!value || !(index >= 0 && index < 1e15) || index != std::floor(index)) return word;
    row.values.emplace_back(Index(index), *value);
  }
  return std::nullopt;
}

/// The number of inputs is known only at the end, so the file is read whole.
class LibsvmTable final : public Table {
 public:
  LibsvmTable(const std::string& path, const TextOptions& options)
      : name_(path), first_(options.first_feature) {
    LineReader reader(path);
    reader.rewind();
    Index last = first_ + options.features - 1;
    while (const auto line = reader.next(true)) {
      const auto words = words_of(*line);
      if (words.empty()) continue;
      if (const auto bad = parse_row(words, rows_.emplace_back())) {
        reader.file().fail(fmt::format("line {}: '{:.40}' is not a label or an index:value pair",
                                       reader.line(), *bad));
      }
      lines_.push_back(reader.line());
      for (const auto& [index, value] : rows_.back().values) {
        first_ = std::min(first_, index);
        last = std::max(last, index);
      }
      if (last >= limits::kColumns)
        reader.file().fail(fmt::format("line {} has an index past the limit of {} columns",
                                       reader.line(), limits::kColumns));
    }
    layout_.named = true;
    for (Index index = first_; index <= last; ++index)
      layout_.columns.push_back({fmt::format("x{}", index)});
    layout_.columns.push_back({"label"});
  }

  Index read(Input<Index> wanted, Grid<double> rows) override {
    latest_ = next_;
    next_ = std::min(next_ + rows.count, std::ssize(rows_));
    std::vector<double> dense(layout_.columns.size());
    for (Index i = latest_; i < next_; ++i) {
      std::ranges::fill(dense, 0);
      for (const auto& [index, value] : rows_[i].values) dense[index - first_] = value;
      dense.back() = rows_[i].label;
      for (Index j = 0; j < rows.dim; ++j) rows[i - latest_][j] = dense[wanted[j]];
    }
    return next_ - latest_;
  }

  std::string place(Index row) const override {
    return fmt::format("{}, line {}", name_, lines_[latest_ + row]);
  }
  std::optional<double> progress() const override {
    return double(next_) / double(std::max<Index>(std::ssize(rows_), 1));
  }

 private:
  std::string name_;
  Index first_;
  std::vector<SparseRow> rows_;
  std::vector<Index> lines_;
  Index latest_ = 0;
  Index next_ = 0;
};

}  // namespace

bool looks_like_libsvm(const std::string& path) {
  constexpr Index kSampledLines = 64;
  if (!std::filesystem::is_regular_file(path)) return false;
  LineReader reader(path);
  SparseRow row;
  while (const auto line = reader.next(true)) {
    const auto words = words_of(*line);
    if (reader.line() > kSampledLines || (!words.empty() && parse_row(words, row))) return false;
    if (words.size() > 1) return true;
  }
  return false;
}

std::unique_ptr<Table> open_libsvm(const std::string& path, const TextOptions& options) {
  return std::make_unique<LibsvmTable>(path, options);
}

}  // namespace kadapt
