#include "terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace gapless::cli {
namespace {

constexpr const char* wipe_line = "\r\x1b[K";

/// The length of the character that `text` starts with, or 0 if that is not printable UTF-8.
std::size_t printable_length(std::string_view text) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
  const unsigned char lead = byte(0);
  if (lead < 0x80) return lead >= ' ' && lead != 0x7f ? 1 : 0;
  const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || length > text.size()) return 0;
  char32_t code = lead & (0x7f >> length);
  for (std::size_t at = 1; at < length; ++at) {
    if ((byte(at) & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte(at) & 0x3f);
  }
  // Below these lie the C1 controls, and characters that have a shorter spelling.
  const char32_t least = length == 2 ? 0xa0 : length == 3 ? 0x800 : 0x10000;
  const bool is_surrogate = code >= 0xd800 && code < 0xe000;
  return code >= least && code <= 0x10ffff && !is_surrogate ? length : 0;
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    if (length > 0) {
      shown += text.substr(0, length);
    } else {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

ProgressBar::~ProgressBar() {
  if (is_drawn_) std::fputs(wipe_line, stderr);
}

bool ProgressBar::can_show(bool table_goes_to_stdout) {
  const char* terminal = std::getenv("TERM");
  if (terminal != nullptr && std::string_view(terminal) == "dumb") return false;
  return isatty(STDERR_FILENO) != 0 && !(table_goes_to_stdout && isatty(STDOUT_FILENO) != 0);
}

void ProgressBar::show(const Progress& progress) {
  if (Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + std::chrono::milliseconds(80);
  constexpr int width = 24;
  const double fraction = progress.fraction > 0 ? std::min(progress.fraction, 1.0) : 0;
  const std::string done(static_cast<std::size_t>(fraction * width), '#');
  std::string text =
      fmt::format("[{:-<{}}] {:3.0f}%  {}", done, width, 100 * fraction, printable(progress.stage));
  // A line that wraps could not be wiped.
  text.resize(std::min(text.size(), terminal_width() - 1));
  std::fputs((wipe_line + text).c_str(), stderr);
  is_drawn_ = true;
}

}  // namespace gapless::cli
