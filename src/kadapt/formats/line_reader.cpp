#include "kadapt/formats/line_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kadapt/core/interrupt.hpp"
#include "kadapt/core/limits.hpp"

namespace kadapt {
namespace {

constexpr std::size_t kReadBytes = 1 << 18;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

std::optional<double> LineReader::progress() const {
  if (!file_.size()) return std::nullopt;
  return double(bytes_read_ - (end_ - begin_)) / double(*file_.size());
}

std::optional<std::string_view> LineReader::next(bool wait) {
  for (;;) {
    const std::string_view rest(buffer_.data() + begin_, end_ - begin_);
    if (terminator_ == 0) {
      const auto first = rest.find_first_of("\r\n", searched_ > 0 ? searched_ - 1 : 0);
      if (const auto after = rest.find_first_not_of('\r', first); after != std::string_view::npos) {
        terminator_ = rest[after] == '\n' ? '\n' : '\r';
        searched_ = 0;
      }
    }
    const auto stop = terminator_ == 0 ? std::string_view::npos : rest.find(terminator_, searched_);
    if (stop != std::string_view::npos || (at_end_ && !rest.empty())) {
      std::string_view text = rest.substr(0, stop);
      begin_ += std::min(text.size() + 1, rest.size());
      searched_ = 0;
      ++line_;
      while (text.ends_with('\r')) text.remove_suffix(1);
      if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
      return text;
    }
    searched_ = rest.size();
    if (std::ssize(rest) > limits::kLineBytes) {
      file_.fail(fmt::format("line {} is longer than the limit of {} bytes", line_ + 1,
                             limits::kLineBytes));
    }
    if (at_end_ || !fill(wait)) return std::nullopt;
  }
}

void LineReader::peek(Index most, std::vector<std::string_view>& lines) const {
  lines.clear();
  std::string_view rest(buffer_.data() + begin_, end_ - begin_);
  while (terminator_ != 0 && std::ssize(lines) < most) {
    const auto stop = rest.find(terminator_);
    if (stop == std::string_view::npos) return;
    lines.push_back(rest.substr(0, stop + 1));
    rest.remove_prefix(stop + 1);
  }
}

void LineReader::skip(Input<std::string_view> lines) {
  for (const std::string_view text : lines) begin_ += text.size();
  line_ += std::ssize(lines);
  searched_ = 0;
}

void LineReader::rewind() {
  keeping_ = false;
  begin_ = searched_ = 0;
  line_ = 0;
}

bool LineReader::fill(bool wait) {
  constexpr int kMillisecondsBetweenChecks = 100;
  while (!file_.ready(wait ? kMillisecondsBetweenChecks : 0)) {
    if (!wait || interrupt_requested()) return false;
  }
  if (!keeping_ && begin_ > 0) {
    std::copy(buffer_.data() + begin_, buffer_.data() + end_, buffer_.data());
    end_ -= begin_;
    begin_ = 0;
  }
  buffer_.resize(std::max(buffer_.size(), end_ + kReadBytes));
  const std::size_t count = file_.read({buffer_.data() + end_, kReadBytes});
  if (bytes_read_ == 0 &&
      std::ranges::count(std::string_view(buffer_.data(), std::min<std::size_t>(count, 64)), '\0') >
          0) {
    file_.fail("this is not UTF-8 text (it may be UTF-16, or a workbook); save it as CSV in UTF-8");
  }
  end_ += count;
  bytes_read_ += count;
  at_end_ = count == 0;
  return true;
}

}  // namespace kadapt
