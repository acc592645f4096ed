#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "kadapt/core/matrix.hpp"
#include "kadapt/core/settings.hpp"

namespace kadapt {

/// Writes or reads state as a sequence of named records. A class lists its members once, in
/// `state(Archive&)`, for both directions. Reading checks every name, type and size, and throws
/// DataError.
class Archive {
 public:
  /// An archive that writes.
  Archive() = default;
  /// An archive that reads `bytes`, which must outlive it.
  explicit Archive(std::string_view bytes) : unread_(bytes), loading_(true) {}

  bool loading() const { return loading_; }
  std::string take_bytes() { return std::move(written_); }
  bool exhausted() const { return unread_.empty(); }

  template <Scalar T>
  void operator()(std::string_view name, T& value) {
    (*this)(name, Output<T>(&value, 1));
  }

  /// Values whose number is already known.
  template <Scalar T>
  void operator()(std::string_view name, Grid<T> values) {
    const auto parts = as_real(values);
    header(name, sizeof(RealOf<T>) == 4 ? 'f' : 'd', parts.count * parts.dim);
    for (Index i = 0; i < parts.count; ++i) transfer(std::as_writable_bytes(parts[i]));
  }
  template <Scalar T>
  void operator()(std::string_view name, Output<T> values) {
    (*this)(name, as_row(values));
  }
  template <Scalar T>
  void operator()(std::string_view name, Vector<T>& values) {
    (*this)(name, Output<T>(values));
  }
  template <Scalar T>
  void operator()(std::string_view name, Matrix<T>& values) {
    (*this)(name, values.grid());
  }

  /// A whole number from 0 to `most`.
  void operator()(std::string_view name, Index& value, Index most = kLargestCount);
  void operator()(std::string_view name, bool& flag);
  void operator()(std::string_view name, std::string& text);
  void operator()(std::string_view name, std::vector<std::string>& texts);
  void operator()(std::string_view name, Settings& settings);

  /// The number of items, each of at least `item_bytes`, that follow. When reading, it is known
  /// to fit in the rest of the archive, so it is safe to allocate.
  Index size(std::string_view name, Index current, Index most, Index item_bytes = 1);

  /// Rows of known width and any number up to `most`.
  template <Scalar T>
  void growing(std::string_view name, Matrix<T>& rows, Index most) {
    rows.resize(size(name, rows.count(), most, rows.dim() * Index(sizeof(T))), rows.dim());
    (*this)(name, rows);
  }
  template <Scalar T>
  void growing(std::string_view name, Vector<T>& values, Index most) {
    values.resize(size(name, std::ssize(values), most, sizeof(T)));
    (*this)(name, values);
  }

  /// Refuses state whose members contradict each other.
  static void require(bool consistent, std::string_view name);

  static constexpr Index kLargestCount = Index(1) << 60;

 private:
  /// Returns the record's length, which must be `count` unless that is negative.
  Index header(std::string_view name, char type, Index count);
  void transfer(std::span<std::byte> bytes);

  std::string written_;
  std::string_view unread_;
  bool loading_ = false;
};

}  // namespace kadapt
