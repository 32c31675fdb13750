#include "features_io/tns_header.hpp"

#include "features_io/tns_lines.hpp"

namespace gapless::tns {
namespace {

/// Such as "i j k value", or Tensor Toolbox's "sptensor".
bool is_names(std::string_view line) {
  for (auto field = take_field(line); !field.empty(); field = take_field(line)) {
    const char first = lower_case(field.front());
    if (first < 'a' || first > 'z' || parse_number(field)) return false;
  }
  return true;
}

std::int64_t fields_of_next(std::string_view text) {
  return count_fields(take_line(text));
}

/// The order, perhaps with the number of entries; the sizes; and perhaps that number by itself.
std::optional<Header> order_then_sizes(std::string_view text, bool is_announced) {
  const std::vector<std::int64_t> first = counts_in(take_line(text));
  const std::string_view second = take_line(text);
  Header header{text, counts_in(second), {}, second.data()};
  const std::int64_t order = std::ssize(header.sizes);
  if (first.empty() || first.size() > 2 || order == 0 || first[0] != order) return std::nullopt;
  if (first.size() == 2) header.entries = first[1];
  const std::vector<std::int64_t> third = counts_in(take_line(text));
  if (first.size() == 1 && third.size() == 1 && (order > 1 || is_announced)) {
    header.entries = third[0];
    header.body = text;
  }
  const std::int64_t next = fields_of_next(header.body);
  const bool is_like_entries = std::ssize(first) == order && (next == order || next == 0);
  if (is_like_entries && !is_announced) return std::nullopt;
  return header;
}

/// The sizes before entries with values, or the sizes and the number of entries before bare ones.
std::optional<Header> sizes_alone(std::string_view text) {
  const std::string_view line = take_line(text);
  Header header{text, counts_in(line), {}, line.data()};
  const std::int64_t fields = std::ssize(header.sizes);
  const std::int64_t next = fields_of_next(text);
  if (fields > 0 && next == fields + 1) return header;
  if (next == 0 || next != fields - 1) return std::nullopt;
  header.entries = header.sizes.back();
  header.sizes.pop_back();
  std::int64_t lines = 0;
  while (!take_line(text).empty()) ++lines;
  return lines == header.entries ? std::optional(header) : std::nullopt;
}

}  // namespace

Header read_header(std::string_view text, const TnsOptions& options) {
  if (options.header_lines) {
    for (int line = 0; line < *options.header_lines && !text.empty(); ++line) take_line(text);
    return {text};
  }
  std::string_view rest = text;
  const std::string_view first = take_line(rest);
  if (is_names(first)) text = rest;
  if (auto header = order_then_sizes(text, first == "sptensor")) return *header;
  return sizes_alone(text).value_or(Header{text});
}

}  // namespace gapless::tns
