#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "kadapt/core/types.hpp"

namespace kadapt::cli {

/// Writes to standard output, and fails if that does.
void print(std::string_view text);
/// A line on standard error.
void note(std::string_view text);

/// Cells in columns as wide as they need to be.
std::string tabulate(const std::vector<std::vector<std::string>>& rows);
/// As "950", "12.3k" or "4.1M".
std::string abbreviated(double number);
/// As "-25.3 dB", or "n/a".
std::string in_decibels(double level);

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// One line on standard error, if that is a terminal, which is wiped at the end.
class Progress {
 public:
  explicit Progress(bool wanted = true);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(Index done, std::string_view unit, std::optional<double> share);

 private:
  bool enabled_;
  Stopwatch clock_;
  double shown_at_ = 0;
};

}  // namespace kadapt::cli
