#include "kadapt/core/archive.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "kadapt/core/errors.hpp"

namespace kadapt {

static_assert(std::endian::native == std::endian::little && sizeof(Index) == 8,
              "records are copied as they lie in memory");

void Archive::operator()(std::string_view name, Index& value, Index most) {
  header(name, 'i', 1);
  transfer(std::as_writable_bytes(std::span(&value, 1)));
  require(value >= 0 && value <= most, name);
}

void Archive::operator()(std::string_view name, bool& flag) {
  Index value = flag ? 1 : 0;
  (*this)(name, value, 1);
  flag = value == 1;
}

void Archive::operator()(std::string_view name, std::string& text) {
  text.resize(header(name, 't', loading_ ? -1 : std::ssize(text)));
  transfer(std::as_writable_bytes(std::span(text)));
}

void Archive::operator()(std::string_view name, std::vector<std::string>& texts) {
  texts.resize(size(name, std::ssize(texts), kLargestCount, sizeof(Index)));
  for (std::string& text : texts) (*this)("item", text);
}

void Archive::operator()(std::string_view name, Settings& settings) {
  std::vector<std::string> lines;
  for (const auto& [key, value] : settings) lines.push_back(key + '=' + value.text());
  (*this)(name, lines);
  if (!loading_) return;
  settings.clear();
  for (const std::string& line : lines) {
    const auto equals = line.find('=');
    require(equals != std::string::npos, name);
    settings[line.substr(0, equals)] = line.substr(equals + 1);
  }
}

Index Archive::size(std::string_view name, Index current, Index most, Index item_bytes) {
  (*this)(name, current, most);
  require(!loading_ || current <= std::ssize(unread_) / std::max<Index>(item_bytes, 1), name);
  return current;
}

void Archive::require(bool consistent, std::string_view name) {
  if (!consistent) throw DataError(fmt::format("the saved state is damaged at '{}'", name));
}

Index Archive::header(std::string_view name, char type, Index count) {
  const std::string label = char(name.size()) + std::string(name) + type;
  if (loading_) {
    require(unread_.starts_with(label), name);
    unread_.remove_prefix(label.size());
  } else {
    written_ += label;
  }
  Index length = count;
  transfer(std::as_writable_bytes(std::span(&length, 1)));
  require(count < 0 ? length >= 0 && length <= std::ssize(unread_) : length == count, name);
  return length;
}

void Archive::transfer(std::span<std::byte> bytes) {
  if (bytes.empty()) return;
  if (!loading_) {
    written_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return;
  }
  require(bytes.size() <= unread_.size(), "its end");
  std::memcpy(bytes.data(), unread_.data(), bytes.size());
  unread_.remove_prefix(bytes.size());
}

}  // namespace kadapt
