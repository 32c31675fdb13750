#pragma once

#include <chrono>
#include <cstdio>
#include <string>
#include <string_view>

#include "gapless/context.hpp"

namespace gapless::cli {

/// Writes "gapless: kind: message" to standard error.
void complain(const char* kind, std::string_view message);
/// Throws if the text cannot be written.
void print(std::FILE* stream, const std::string& text);

/// One line on standard error, which is wiped when the work is over.
class ProgressBar {
 public:
  ProgressBar() = default;
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// Whether standard error is a terminal that can redraw a line, and that no table goes to.
  static bool can_show(bool table_goes_to_stdout);

  void show(const Progress& progress);
  void wipe();

 private:
  using Clock = std::chrono::steady_clock;

  // Work that is over at once shows no bar at all.
  Clock::time_point next_draw_ = Clock::now() + std::chrono::milliseconds(200);
  bool is_drawn_ = false;
};

}  // namespace gapless::cli
