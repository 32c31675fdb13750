#include "terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "gapless/error.hpp"
#include "gapless/words.hpp"

namespace gapless::cli {
namespace {

constexpr const char* wipe_line = "\r\x1b[K";

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void complain(const char* kind, std::string_view message) {
  std::fprintf(stderr, "gapless: %s: %s\n", kind, words::printable(message).c_str());
}

void print(std::FILE* stream, const std::string& text) {
  if (std::fputs(text.c_str(), stream) < 0 || std::fflush(stream) != 0) {
    throw Error(ErrorKind::system, "the summary cannot be written");
  }
}

ProgressBar::~ProgressBar() {
  wipe();
}

void ProgressBar::wipe() {
  if (is_drawn_) std::fputs(wipe_line, stderr);
  is_drawn_ = false;
}

bool ProgressBar::can_show(bool table_goes_to_stdout) {
  const char* terminal = std::getenv("TERM");
  if (terminal != nullptr && std::string_view(terminal) == "dumb") return false;
  return isatty(STDERR_FILENO) != 0 && (!table_goes_to_stdout || isatty(STDOUT_FILENO) == 0);
}

void ProgressBar::show(const Progress& progress) {
  if (Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + std::chrono::milliseconds(80);
  constexpr int width = 24;
  const double fraction = progress.fraction > 0 ? std::min(progress.fraction, 1.0) : 0;
  const std::string done(static_cast<std::size_t>(fraction * width), '#');
  std::string text = fmt::format("[{:-<{}}] {:3.0f}%  {}", done, width, 100 * fraction,
                                 words::printable(progress.stage));
  // A line that wraps could not be wiped.
  text.resize(std::min(text.size(), terminal_width() - 1));
  std::fputs((wipe_line + text).c_str(), stderr);
  is_drawn_ = true;
}

}  // namespace gapless::cli
