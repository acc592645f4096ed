#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <exception>
#include <functional>
#include <utility>

#include "kadapt/core/errors.hpp"
#include "kadapt/core/limits.hpp"
#include "kadapt/core/parallel.hpp"
#include "kadapt/formats/cells.hpp"
#include "kadapt/formats/dialect.hpp"
#include "kadapt/formats/readers.hpp"
#include "kadapt/formats/records.hpp"

namespace kadapt {
namespace {

class TextTable final : public Table {
 public:
  TextTable(const std::string& path, const TextOptions& options)
      : reader_(path), dialect_(find_dialect(reader_, options)), splitter_(dialect_.delimiter) {
    layout_.named = !dialect_.header.empty();
    layout_.live = !reader_.file().size();
    for (Index j = 0; const auto& [column, complex] : dialect_.fields) {
      for (Index part = 0; part < (complex ? 2 : 1); ++part) {
        layout_.columns.push_back({column.name + (!complex    ? ""
                                                  : part == 0 ? "_re"
                                                              : "_im"),
                                   column.kind});
        sources_.push_back(2 * j + part);
      }
      ++j;
    }
    values_.resize(2 * dialect_.fields.size());
    while (reader_.line() + 1 < dialect_.first_data_line) reader_.next(true);
  }

  Index read(Input<Index> wanted, Grid<double> rows) override {
    if (failure_) std::rethrow_exception(failure_);
    needed_.assign(dialect_.fields.size(), 0);
    for (const Index column : wanted) needed_[sources_[column] / 2] = 1;
    lines_.clear();
    try {
      while (std::ssize(lines_) < rows.count && next_row(lines_.empty())) {
        pick(values_, wanted, rows[std::ssize(lines_)]);
        lines_.push_back(line_);
        inner_blank_lines_ = blank_lines_;
        if (names_ == nullptr)
          read_plain_run(wanted, rows.rows(std::ssize(lines_), rows.count - std::ssize(lines_)));
      }
    } catch (const DataError&) {
      if (lines_.empty()) throw;
      failure_ = std::current_exception();  // the good rows before it are answered first
    }
    return std::ssize(lines_);
  }

  void read_as_names(Index column, std::vector<std::string>& names) override {
    named_field_ = sources_[column] / 2;
    names_ = &names;
  }

  std::string place(Index row) const override { return at_line(lines_[row]); }
  std::optional<double> progress() const override { return reader_.progress(); }

  std::string remark() const override {
    if (total_line_ > 0) return at_line(total_line_) + ": left out, as a row of totals";
    if (inner_blank_lines_ == 0) return {};
    return fmt::format("{}: passed over {} empty lines; write NaN for a missing value",
                       reader_.file().name(), inner_blank_lines_);
  }

 private:
  void pick(Input<double> values, Input<Index> wanted, Output<double> row) const {
    for (std::size_t j = 0; j < wanted.size(); ++j) row[j] = values[sources_[wanted[j]]];
  }

  /// Parses the lines that are in memory across threads, up to the first that is not plain. Runs
  /// start short again after such a line, so that little work is lost.
  void read_plain_run(Input<Index> wanted, Grid<double> rows) {
    constexpr Index kLongestRun = 1 << 16;
    const Index lines_per_task = std::max<Index>(1024 / std::ssize(needed_), 1);
    reader_.peek(std::min(run_length_, rows.count), run_);
    const Index count = std::ssize(run_);
    first_unusual_.assign((count + lines_per_task - 1) / lines_per_task + 1, count);
    parallel_for(std::ssize(first_unusual_) - 1, [&](Index task) {
      thread_local std::vector<double> values;
      values.resize(values_.size());
      for (Index i = task * lines_per_task; i < std::min((task + 1) * lines_per_task, count); ++i) {
        const std::string_view line = run_[i].substr(0, run_[i].find_last_not_of("\r\n") + 1);
        if (is_total(line) || !parse_plain(line, values)) {
          first_unusual_[task] = i;
          return;
        }
        pick(values, wanted, rows[i]);
      }
    });
    const Index plain = std::ranges::min(first_unusual_);
    for (Index i = 1; i <= plain; ++i) lines_.push_back(reader_.line() + i);
    reader_.skip(Input<std::string_view>(run_).first(plain));
    run_length_ = plain < count ? 1 : std::min(2 * run_length_, kLongestRun);
  }

  /// The sums that a spreadsheet has under its columns.
  bool is_total(std::string_view line) const {
    constexpr std::array<std::string_view, 6> kLabels{"total", "totals", "grand total",
                                                      "sum",   "mean",   "average"};
    if (line.starts_with('"')) line.remove_prefix(1);
    if (line.empty() || line[0] < 'A') return false;
    const std::string label = lower_case(
        trim(line.substr(0, line.find_first_of(std::string{dialect_.delimiter, '"', ':'}))));
    return std::ranges::count(kLabels, label) > 0;
  }

  bool next_row(bool wait) {
    while (const auto line = reader_.next(wait)) {
      if (!splitter_.pending()) {
        line_ = reader_.line();
        if (line->empty()) blank_lines_ += Index(needed_.size() == 1);
        if (is_total(*line)) {
          total_line_ = line_;
          continue;
        }
        if (names_ == nullptr && parse_plain(*line, values_)) return true;
      }
      if (splitter_.feed(*line) && splitter_.cells() != dialect_.header) {  // joined logs repeat it
        parse_cells(splitter_.cells());
        return true;
      }
      if (splitter_.pending_bytes() > limits::kLineBytes) break;
    }
    if (splitter_.pending() && (wait || splitter_.pending_bytes() > limits::kLineBytes)) {
      throw DataError(at_line(line_) + ": a quote is never closed");
    }
    return false;
  }

  /// The usual line: bare numbers between delimiters. Returns false for anything else.
  bool parse_plain(std::string_view line, Output<double> values) const {
    const char delimiter = dialect_.delimiter;
    if (dialect_.decimal != '.' && line.find('.') != std::string_view::npos) return false;
    if (dialect_.decimal == ',' && delimiter != ',') {
      thread_local std::string pointed;
      pointed = line;
      std::ranges::replace(pointed, ',', '.');
      line = pointed;
    }
    const char* at = line.data();
    const char* const end = at + line.size();
    const auto skip_spaces = [&] {
      while (at != end && *at == ' ') ++at;
    };
    for (std::size_t j = 0; j < needed_.size(); ++j) {
      if (j > 0 && (at == end || *at != delimiter)) return false;
      if (j > 0) ++at;
      skip_spaces();
      if (needed_[j] != 0) {
        const auto [stop, error] = std::from_chars(at, end, values[2 * j]);
        if (error != std::errc{}) return false;
        values[2 * j + 1] = 0;
        at = stop;
      } else {
        if (at != end && std::strchr("\"#%/", *at) != nullptr) return false;
        at = std::find(at, end, delimiter);
      }
    }
    skip_spaces();
    return at == end;
  }

  void parse_cells(const std::vector<std::string>& texts) {
    const std::size_t width = needed_.size();
    const auto last_needed =
        std::size_t(needed_.rend() - std::find(needed_.rbegin(), needed_.rend(), 1));
    const bool too_long =
        texts.size() > width &&
        !std::all_of(texts.begin() + Index(width), texts.end(), std::mem_fn(&std::string::empty));
    if (too_long || texts.size() < last_needed) {
      throw DataError(
          fmt::format("{}: expected {} cells, found {}", at_line(line_), width, texts.size()));
    }
    for (std::size_t j = 0; j < width; ++j) {
      if (needed_[j] == 0) continue;
      const Cell cell = parse_cell(texts[j], dialect_.decimal);
      if (names_ != nullptr && j == named_field_) {
        values_[2 * j] = cell.kind == Cell::Kind::missing ? kNaN : position_of(texts[j]);
        continue;
      }
      if (const char* problem = problem_with(cell, dialect_.fields[j].complex)) {
        throw DataError(fmt::format("{}, column {} ({}): '{:.40}' {}", at_line(line_), j + 1,
                                    dialect_.fields[j].column.name, texts[j], problem));
      }
      if (dialect_.decimal == 0) dialect_.decimal = cell.decimal;
      values_[2 * j] = cell.value.real();
      values_[2 * j + 1] = cell.value.imag();
    }
  }

  double position_of(const std::string& name) {
    const Index at = std::ranges::find(*names_, name) - names_->begin();
    if (at >= limits::kClasses)
      throw DataError(fmt::format("{}: there are more than the limit of {} classes", at_line(line_),
                                  limits::kClasses));
    if (at == std::ssize(*names_)) names_->push_back(name);
    return double(at);
  }

  const char* problem_with(const Cell& cell, bool complex) const {
    if (cell.kind == Cell::Kind::missing) return nullptr;
    if (!cell.numeric()) return "is not a number";
    if (cell.kind == Cell::Kind::ambiguous) {
      return "could have a decimal comma or a thousands separator; give --decimal , or --decimal .";
    }
    if (cell.decimal != 0 && dialect_.decimal != 0 && cell.decimal != dialect_.decimal) {
      return "has a different decimal mark from the other rows";
    }
    if (cell.value.imag() != 0 && !complex) return "is complex, but the column starts out real";
    return nullptr;
  }

  std::string at_line(Index line) const {
    return fmt::format("{}, line {}", reader_.file().name(), line);
  }

  LineReader reader_;
  Dialect dialect_;
  RecordSplitter splitter_;
  /// Two values for each field, and each column's place among them.
  std::vector<double> values_;
  std::vector<Index> sources_;
  std::vector<char> needed_;
  std::vector<std::string_view> run_;
  std::vector<Index> first_unusual_;
  Index run_length_ = 1;
  std::vector<std::string>* names_ = nullptr;
  std::size_t named_field_ = 0;
  Index line_ = 0;
  Index total_line_ = 0;
  /// In a file of one column, they may have been meant as values.
  Index blank_lines_ = 0;
  Index inner_blank_lines_ = 0;
  std::vector<Index> lines_;
  std::exception_ptr failure_;
};

}  // namespace

std::unique_ptr<Table> open_text(const std::string& path, const TextOptions& options) {
  return std::make_unique<TextTable>(path, options);
}

}  // namespace kadapt
