#include "kadapt/formats/cells.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "kadapt/core/settings.hpp"
#include "kadapt/formats/table.hpp"

namespace kadapt {
namespace {

using Kind = Cell::Kind;
constexpr auto kNowhere = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";
constexpr std::array<std::string_view, 3> kWideSpaces{"\u00A0", "\u202F", "\u2009"};

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != kNowhere; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

/// Whether `whole` is digits in threes, as in -1,234,567.
bool is_grouped(std::string_view whole, char separator) {
  if (whole.starts_with('-') || whole.starts_with('+')) whole.remove_prefix(1);
  const auto groups = split(whole, separator);
  if (groups.size() < 2 || groups[0].empty() || groups[0].size() > 3 || whole[0] == '0')
    return false;
  return std::ranges::all_of(groups, [&](std::string_view group) {
    return group.find_first_not_of(kDigits) == kNowhere &&
           (group.size() == 3 || group.data() == whole.data());
  });
}

Cell parse_real(std::string text, char decimal) {
  // With both marks, the last is the decimal one. One alone is too, unless it could be a group's.
  const auto last = text.find_last_of(".,");
  char proven = 0;
  if (last != kNowhere) {
    const char mark = text[last];
    if (!is_grouped(text, mark)) {
      proven = mark;
    } else if (text.find(mark) != last) {
      proven = mark == '.' ? ',' : '.';
    } else if (decimal == 0 && mark == ',') {
      return {Kind::ambiguous};
    } else {
      decimal = decimal == 0 ? '.' : decimal;
    }
  }
  if (proven != 0) decimal = proven;
  const std::string whole = text.substr(0, decimal == 0 ? kNowhere : text.find(decimal));
  for (const char separator : {decimal == ',' ? '.' : ',', ' ', '\''}) {
    if (is_grouped(whole, separator)) std::erase(text, separator);
  }
  if (decimal == ',') std::ranges::replace(text, ',', '.');
  std::ranges::replace(text, 'd', 'e');  // Fortran's exponent
  if (const auto number = parse_number(text)) return {Kind::number, *number, proven};
  if (const auto exponent = text.find("e-");
      exponent != kNowhere && parse_number(text.substr(0, exponent)) &&
      parse_number(text.substr(exponent + 1)).value_or(0) < -300) {
    return {Kind::number, 0, proven};  // too small for a double
  }
  return {};
}

/// 1+2i, (1+2j), 1 - 2*i, -3.5i, 1+-2j
Cell parse_complex(std::string text, char decimal) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '*'; });
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  if (!text.ends_with('i') && !text.ends_with('j')) return {};
  if (text.find_first_of(kDigits) == kNowhere && text.find("nan") == kNowhere) return {};
  text.pop_back();
  replace_all(text, "+-", "-");
  auto cut = text.find_last_of("+-");
  if (cut != kNowhere && cut > 1 && text[cut - 1] == 'e') cut = text.find_last_of("+-", cut - 2);
  if (cut == kNowhere) cut = 0;
  std::string second = text.substr(cut);
  if (second == "+" || second == "-") second += '1';
  const Cell real = parse_real(cut == 0 ? "0" : text.substr(0, cut), decimal);
  const Cell imaginary = parse_real(second, decimal);
  if (!real.numeric() || !imaginary.numeric()) return {};
  if (real.kind == Kind::ambiguous || imaginary.kind == Kind::ambiguous) return {Kind::ambiguous};
  return {Kind::complex,
          {real.value.real(), imaginary.value.real()},
          std::max(real.decimal, imaginary.decimal)};
}

/// Digits in runs with the punctuation of a date or a time between them, or with a month's name.
bool is_moment(std::string_view text) {
  if (text.find_first_of(kDigits) == kNowhere) return false;
  for (const std::string_view month :
       {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}) {
    if (text.find(month) != kNowhere) return true;
  }
  if (text.find_first_not_of("0123456789-/:.,+ tzqwampuc") != kNowhere) return false;
  return text.find_first_of("-/:qw", 1) != kNowhere || std::ranges::count(text, '.') == 2;
}

}  // namespace

std::string_view trim_cell(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    text = trim(text);
    for (const std::string_view space : kWideSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

Cell parse_cell(std::string_view raw, char decimal) {
  constexpr std::size_t kLongestNumber = 1024;
  constexpr std::array<std::string_view, 10> kMissing{"",     "na", "n/a", "#n/a", "null",
                                                      "none", "-",  "--",  "?",    "."};
  raw = trim_cell(raw);
  if (raw.size() > kLongestNumber) return {};
  std::string text = lower_case(raw);
  if (std::ranges::count(kMissing, text) > 0) return {Kind::missing, {kNaN, kNaN}};
  replace_all(text, "\u2212", "-");
  for (const std::string_view space : kWideSpaces) replace_all(text, space, " ");

  Cell cell = parse_real(text, decimal);
  if (cell.kind == Kind::text) cell = parse_complex(text, decimal);
  if (cell.kind == Kind::text && is_moment(text)) return {Kind::moment};
  if (!is_finite(cell.value)) return {Kind::missing, {kNaN, kNaN}};
  return cell;
}

}  // namespace kadapt
