#include "kadapt/formats/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "kadapt/core/interrupt.hpp"
#include "kadapt/core/limits.hpp"
#include "kadapt/formats/cells.hpp"
#include "kadapt/formats/index_columns.hpp"
#include "kadapt/formats/records.hpp"

namespace kadapt {
namespace {

using Kind = Cell::Kind;
/// In order of preference, where two explain the text equally well.
constexpr std::array kDelimiters{'\t', ';', '|', ',', ' '};
constexpr Index kSampledRows = 64;
constexpr std::size_t kSampledBytes = 1 << 18;

struct Record {
  Index line;
  std::vector<std::string> texts;
  std::vector<Cell> cells{};

  Index size() const { return std::ssize(texts); }
  Index count(bool (*test)(const Cell&)) const { return std::ranges::count_if(cells, test); }
  Index numbers() const {
    return count([](const Cell& cell) { return cell.numeric(); });
  }
};

/// The sampled lines, as one delimiter splits them.
class Reading {
 public:
  Reading(char delimiter, char decimal)
      : delimiter_(delimiter), decimal_(decimal), splitter_(delimiter) {}

  void take(std::string_view line, Index number) {
    if (!splitter_.pending()) start_ = number;
    if (!splitter_.feed(line)) return;
    Record& record = records_.emplace_back(Record{start_, splitter_.cells()});
    for (const std::string& text : record.texts) record.cells.push_back(parse_cell(text, decimal_));
    if (record.numbers() == 0) return;
    ++numeric_rows_;
    const Index words = record.count([](const Cell& cell) { return cell.kind == Kind::text; });
    // Cells that a wrong delimiter has glued together, or torn apart, are not numbers.
    merit_[record.size()] += double(record.size() - words) / double(record.size());
  }

  char delimiter() const { return delimiter_; }
  const std::vector<Record>& records() const { return records_; }
  Index numeric_rows() const { return numeric_rows_; }

  /// The commonest number of cells in a row of numbers, and how well such rows explain the text.
  std::pair<Index, double> best_width() const {
    const auto best = std::ranges::max_element(merit_, {}, &decltype(merit_)::value_type::second);
    return best == merit_.end() ? std::pair<Index, double>() : std::pair<Index, double>(*best);
  }

 private:
  char delimiter_;
  char decimal_;
  RecordSplitter splitter_;
  std::vector<Record> records_;
  std::map<Index, double> merit_;
  Index numeric_rows_ = 0;
  Index start_ = 0;
};

/// Rows such as "1,5" are one number with a decimal comma, or two whole numbers.
bool commas_are_decimal(const Reading& by_comma, const InputFile& file) {
  Index rows = 0;
  bool long_fractions = false;
  for (const Record& record : by_comma.records()) {
    if (record.numbers() == 0) {
      if (rows == 0 && record.size() == 2) return false;  // a header of two names
      if (rows == 0 && &record != &by_comma.records().back() && (&record)[1].numbers() > 0)
        return true;
    } else if (record.size() == 2) {
      ++rows;
      const std::string& fraction = record.texts[1];
      if (record.texts[0] == "-0" || (fraction.size() > 1 && fraction[0] == '0')) return true;
      long_fractions |= fraction.size() > 1;
    }
  }
  if ((long_fractions && rows >= 30) || !file.size()) return false;
  file.fail(
      "a row such as 1,5 could be two whole numbers or one with a decimal comma; say which "
      "with --delimiter , or --decimal ,");
}

const Reading& best_reading(const std::vector<std::unique_ptr<Reading>>& readings,
                            const InputFile& file) {
  const auto merit = [](const Reading& reading) {
    const auto [width, rows] = reading.best_width();
    return rows * (width > 1 ? 1 : 0.999);
  };
  const Reading* best = readings[0].get();
  for (const auto& reading : readings) {
    if (merit(*reading) > merit(*best)) best = reading.get();
  }
  if (readings.size() > 1 && best->delimiter() == ',' && best->best_width().first == 2) {
    const auto [width, rows] = readings[0]->best_width();
    if (width == 1 && rows >= best->best_width().second && commas_are_decimal(*best, file)) {
      return *readings[0];
    }
  }
  return *best;
}

char find_decimal(const Reading& reading) {
  Index points = 0;
  Index commas = 0;
  bool has_point = false;
  for (const Record& record : reading.records()) {
    for (Index j = 0; j < record.size(); ++j) {
      points += Index(record.cells[j].decimal == '.');
      commas += Index(record.cells[j].decimal == ',');
      has_point |= record.cells[j].numeric() && record.texts[j].find('.') != std::string::npos;
    }
  }
  if (points + commas > 0) return commas > points ? ',' : '.';
  return has_point && reading.delimiter() == ',' ? '.' : 0;
}

/// Text such as "1.5 V", "$12" or "about 3.2", or a spreadsheet's error value.
bool is_damaged_number(const Cell& cell, std::string_view text) {
  constexpr std::size_t kLongest = 20;
  if (cell.kind != Kind::text) return false;
  if (text.starts_with("\xEF\xBC")) return true;  // full-width digits and signs
  if (text.size() > kLongest) return false;
  if (text.starts_with('#')) return text.ends_with('!') || text.ends_with('?');
  const auto digit = text.find_first_of("0123456789");
  if (digit == std::string_view::npos) return false;
  const auto point = text.find_first_not_of("0123456789", digit);
  const bool fraction = point < text.size() - 1 && text[point] == '.' &&
                        std::isdigit(static_cast<unsigned char>(text[point + 1])) != 0;
  return text.find_first_not_of("+-.($€£ ") >= digit || (fraction && text.find(' ') < digit);
}

/// Whether most of a field's cells are numbers, damaged ones included: those are then refused as
/// bad cells, and do not make the whole column vanish.
bool is_numeric(const std::vector<const Record*>& rows, Index field) {
  Index balance = 0;
  for (const Record* row : rows) {
    const Cell& cell = row->cells[field];
    if (cell.kind != Kind::missing)
      balance += cell.numeric() || is_damaged_number(cell, row->texts[field]) ? 1 : -1;
  }
  return balance >= 0;
}

Index count_words(const Record& record) {
  Index words = 0;
  for (Index j = 0; j < record.size(); ++j) {
    words += Index(record.cells[j].kind == Kind::text &&
                   !is_damaged_number(record.cells[j], record.texts[j]));
  }
  return words;
}

bool is_units(const Record& record) {
  constexpr std::array<std::string_view, 19> kUnits{
      "",   "-",  "s",    "ms",     "us", "sec", "v", "mv",  "a",    "ma",
      "hz", "db", "volt", "second", "w",  "pa",  "g", "m/s", "volts"};
  return std::ranges::all_of(record.texts, [&](const std::string& text) {
    return text.starts_with('(') || text.starts_with('[') ||
           std::ranges::count(kUnits, lower_case(text)) > 0;
  });
}

/// pandas names unnamed columns 0, 1, 2, …
bool counts_columns(const Record& record, const std::vector<const Record*>& rows) {
  const Index skipped = record.texts[0].empty() ? 1 : 0;
  for (Index j = skipped; j < record.size(); ++j) {
    if (record.texts[j] != std::to_string(j - skipped)) return false;
  }
  return record.size() > 1 && rows.size() > 1 &&
         std::all_of(rows.begin() + 1, rows.end(), [](const Record* row) {
           return row->texts.back().find_first_of(".,") != std::string::npos;
         });
}

/// Finds the header, if any, and the line where the data start.
void find_start(Dialect& dialect, const std::vector<Record>& records,
                const std::vector<const Record*>& rows) {
  const Index width = std::ssize(dialect.fields);
  const auto fits = [&](const Record* row) {
    for (Index j = 0; j < width; ++j) {
      const bool numeric = dialect.fields[j].column.kind == Column::Kind::number;
      if (numeric && !row->cells[j].numeric() && row->cells[j].kind != Kind::missing) return false;
    }
    return true;
  };
  const auto first_fit = std::ranges::find_if(rows, fits);
  const Record* first = first_fit == rows.end() ? rows[0] : *first_fit;
  if (first == rows[0] && counts_columns(*first, rows)) {
    dialect.header = first->texts;
    dialect.first_data_line = first->line + 1;
    return;
  }
  // A row with a bad cell may lie between the header and the first that fits: it is data too.
  dialect.first_data_line = rows[0]->line;
  for (const Record* above = first; above-- != records.data();) {
    const bool dashes = std::ranges::count(above->texts, "-") > 0 && is_units(*above);
    const Index words = dashes ? width : count_words(*above);
    if (words == 0 && above->size() == width) {
      dialect.first_data_line = std::min(dialect.first_data_line, above->line);
    }
    Index named = above->size();
    while (named > width && above->texts[named - 1].empty()) --named;
    const bool title = width > 2 && words == 1 && !above->texts[0].empty();
    if (words == 0 || above->numbers() > 0 || title || named > width || named < width - 1) continue;
    const bool has_names_above = above != records.data() && above[-1].size() == above->size() &&
                                 above[-1].numbers() == 0 && !above[-1].texts.back().empty();
    dialect.header = (is_units(*above) && has_names_above ? above[-1] : *above).texts;
    dialect.first_data_line = above == &records.back() ? above->line + 1 : above[1].line;
    return;
  }
}

void name_fields(Dialect& dialect, const std::vector<const Record*>& rows) {
  const Index width = std::ssize(dialect.fields);
  const auto empty_field = [&](Index j) {
    return std::ranges::all_of(rows, [&](const Record* row) { return row->texts[j].empty(); });
  };
  std::vector<std::string> names = dialect.header;
  // R leaves its column of row names out of the header; a trailing delimiter leaves out the last.
  const bool short_header = std::ssize(names) == width - 1 && !names.empty();
  if (short_header && !empty_field(width - 1)) {
    if (parse_cell(rows[0]->texts[0], '.').value == 1.0 ||
        dialect.fields[0].column.kind == Column::Kind::text) {
      names.insert(names.begin(), "");
    } else {
      names.clear();
    }
  }
  if (!names.empty() && !names[0].empty() && width > 1 && !short_header &&
      std::ranges::count(names, "") == width - 1 && !empty_field(width - 1)) {
    names.clear();  // a title, padded with delimiters
  }
  if (names.empty()) dialect.header.clear();
  names.resize(width);

  bool first = true;
  for (Index j = 0; j < width; ++j) {
    auto& [column, complex] = dialect.fields[j];
    column.name = names[j].empty() ? std::to_string(j + 1) : names[j];
    if (names[j].empty() && empty_field(j)) {
      column = {"", Column::Kind::text};
      continue;
    }
    const std::string lower = lower_case(names[j]);
    const bool for_notes =
        lower.starts_with("note") || lower.starts_with("comment") || lower.starts_with("remark");
    if (empty_field(j) && (for_notes || (j + 1 < width && rows.size() >= 8)))
      column.kind = Column::Kind::text;
    std::vector<double> values;
    for (const Record* row : rows) {
      const Cell cell = parse_cell(row->texts[j], dialect.decimal == 0 ? ',' : dialect.decimal);
      complex |= cell.kind == Kind::complex;
      if (cell.kind == Kind::number) values.push_back(cell.value.real());
    }
    const bool row_names = j == 0 && names[0].empty() && !dialect.header.empty();
    if (column.kind == Column::Kind::number && width > 1 && !complex &&
        (row_names || is_index_column(names[j], values, first))) {
      column.kind = Column::Kind::index;
    }
    first = false;
  }
}

}  // namespace

Dialect find_dialect(LineReader& reader, const TextOptions& options) {
  std::vector<std::unique_ptr<Reading>> readings;
  for (const char delimiter : kDelimiters) {
    if (options.delimiter == 0 && delimiter != options.decimal) {
      readings.push_back(std::make_unique<Reading>(delimiter, options.decimal));
    }
  }
  if (readings.empty())
    readings.push_back(std::make_unique<Reading>(options.delimiter, options.decimal));

  std::string last_comment;
  Index rows_seen = 0;
  while (rows_seen < kSampledRows && reader.line() < 100 * kSampledRows &&
         reader.kept() < (rows_seen > 1 ? kSampledBytes : limits::kLineBytes)) {
    const auto line = reader.next(rows_seen == 0);
    if (!line) break;
    const std::string_view comment = comment_text(*line);
    if (rows_seen == 0 && comment.data() != nullptr) last_comment = comment;
    for (const auto& reading : readings) {
      reading->take(*line, reader.line());
      if (!reading->records().empty() && reading->records().back().size() > limits::kColumns) {
        reader.file().fail(fmt::format("line {} has more than the limit of {} columns",
                                       reader.line(), limits::kColumns));
      }
      // A title with a number in it is not yet a row of data.
      if (reading->best_width().second > 0.5)
        rows_seen = std::max(rows_seen, reading->numeric_rows());
    }
  }
  reader.rewind();
  stop_if_interrupted();

  const Reading& reading = best_reading(readings, reader.file());
  const Index width = reading.best_width().first;
  if (width == 0) reader.file().fail("there are no rows of numbers");
  std::vector<const Record*> rows;
  for (const Record& record : reading.records()) {
    if (record.size() == width && record.numbers() > 0) rows.push_back(&record);
  }

  Dialect dialect{reading.delimiter(),
                  options.decimal != 0 ? options.decimal : find_decimal(reading)};
  for (Index j = 0; j < width; ++j) {
    dialect.fields.push_back(
        {{"", is_numeric(rows, j) ? Column::Kind::number : Column::Kind::text}});
  }
  find_start(dialect, reading.records(), rows);
  if (RecordSplitter splitter(dialect.delimiter);  // NumPy writes its header as a comment
      dialect.header.empty() && splitter.feed(last_comment) &&
      std::ssize(splitter.cells()) == width &&
      std::ranges::none_of(splitter.cells(),
                           [](const auto& text) { return parse_cell(text, 0).numeric(); })) {
    dialect.header = splitter.cells();
  }
  std::erase_if(rows, [&](const Record* row) { return row->line < dialect.first_data_line; });
  if (rows.empty()) reader.file().fail("there are no rows of numbers");
  name_fields(dialect, rows);
  return dialect;
}

}  // namespace kadapt
