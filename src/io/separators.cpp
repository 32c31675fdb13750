#include "io/separators.hpp"

#include <algorithm>

#include "core/progress.hpp"
#include "io/limits.hpp"

namespace gapless {
namespace {

constexpr std::size_t separated_at_once = std::size_t{1} << 18;
constexpr std::string_view blanks = " \t";

/// Whether the space between two words lies within a timestamp.
bool is_within_time(std::string_view before, std::string_view after) {
  const auto is_clock = [](std::string_view word) {
    return !word.empty() && is_digit(word.front()) && word.substr(0, 3).find(':') != word.npos;
  };
  if (is_clock(before)) return is_one_of(after, {"AM", "PM", "am", "pm", "UTC"});
  const auto is_in_date = [](char letter) {
    return letter == '-' || letter == '/' || letter == '.';
  };
  return std::ranges::count_if(before, is_in_date) == 2 && is_clock(after);
}

std::string_view word_at(std::string_view line, std::size_t at) {
  const char* end = line.data() + line.size();
  const char* closed = line[at] == '"' ? past_closing_quote(&line[at], end) : nullptr;
  return line.substr(at, line.find_first_of(blanks, closed ? closed - line.data() : at) - at);
}

void mark_line(std::string_view line, Spacing spacing, char* marked) {
  const bool is_single = spacing.stand_in == single_space;
  std::string_view before;
  for (std::size_t gap = 0; gap < line.size();) {
    const std::size_t at = std::min(line.size(), line.find_first_not_of(blanks, gap));
    const std::string_view word = at < line.size() ? word_at(line, at) : "";
    const bool is_hash = before == "#" && before.data() == line.data();
    const bool is_joined = is_hash || (spacing.joins_times && is_within_time(before, word));
    if (!is_joined && (is_single || (!before.empty() && !word.empty()))) {
      std::fill(marked + gap, marked + at, is_single ? single_space : ' ');
      if (at > gap) marked[gap] = spacing.stand_in;
    }
    before = word;
    gap = at + word.size();
  }
}

/// Not the CR of a CRLF, nor one that was left behind when a column was added after it.
bool is_lone_return(std::string_view text, std::size_t at) {
  return text[at] == '\r' && at + 1 < text.size() &&
         std::string_view("\r\n,;\t").find(text[at + 1]) == std::string_view::npos;
}

}  // namespace

std::size_t find_line_break(std::string_view text, std::size_t start) {
  // In blocks, as a file may lack one of the two altogether.
  constexpr std::size_t block_length = 256;
  for (; start < text.size(); start += block_length) {
    const std::string_view block = text.substr(start, block_length);
    const std::size_t found = std::min(block.find('\r'), block.find('\n'));
    if (found != std::string_view::npos) return start + found;
  }
  return text.size();
}

std::string mark_spaces(std::string_view lines, Spacing spacing) {
  std::string marked(lines);
  for (std::size_t at = lines.starts_with(byte_order_mark) ? 3 : 0; at < lines.size();) {
    const std::string_view line = lines.substr(at, find_line_break(lines, at) - at);
    mark_line(line, spacing, &marked[at]);
    at += line.size() + 1;
  }
  return marked;
}

Input mark_spaces(const Context& context, const Input& input, Spacing spacing) {
  const auto write = [&](const Input::Append& append) {
    Trail trail(input);
    for (std::string_view rest = input.bytes(); !rest.empty();) {
      const std::string_view reach = rest.substr(0, separated_at_once + longest_line + 1);
      const std::string_view lines = reach.substr(0, find_line_break(reach, separated_at_once));
      check_line_length(input, lines.substr(std::min(lines.size(), separated_at_once)));
      append(mark_spaces(trail(lines), spacing));
      rest.remove_prefix(lines.size());
      check_stop(context);
    }
  };
  return {context, input.name(), write};
}

std::string_view find_line_end(std::string_view text) {
  const std::size_t first = find_line_break(text.substr(0, longest_line), 0);
  text = text.substr(0, first + separated_at_once);
  if (text.find('\r') == std::string_view::npos) return "\n";
  std::string_view first_feed;
  bool has_lone_return = false;
  bool is_in_quotes = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') is_in_quotes = !is_in_quotes;
    if (is_in_quotes) continue;
    has_lone_return = has_lone_return || is_lone_return(text, at);
    if (text[at] != '\n' || !first_feed.empty()) continue;
    first_feed = at > 0 && text[at - 1] == '\r' ? "\r\n" : "\n";
  }
  if (!first_feed.empty()) return has_lone_return ? "" : first_feed;
  return has_lone_return || text.find('\n') == std::string_view::npos ? "\r" : "\r\n";
}

Input with_line_feeds(const Context& context, const Input& input) {
  const std::string_view text = input.bytes();
  const auto write = [&](const Input::Append& append) {
    Trail trail(input);
    bool is_in_quotes = false;
    for (std::size_t start = 0; start < text.size(); start += separated_at_once) {
      std::string piece(trail(text.substr(start, separated_at_once)));
      for (std::size_t at = 0; at < piece.size(); ++at) {
        if (piece[at] == '"') is_in_quotes = !is_in_quotes;
        if (!is_in_quotes && is_lone_return(text, start + at)) piece[at] = '\n';
      }
      append(piece);
      check_stop(context);
    }
  };
  return {context, input.name(), write};
}

}  // namespace gapless
