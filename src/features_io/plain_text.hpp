#pragma once

#include <string_view>

#include "io/input.hpp"
#include "io/separators.hpp"
#include "io/text_encoding.hpp"

namespace gapless {

/// With a byte for each digit and an LF at the end of each line. Only its start is looked at,
/// unless it must be copied.
inline Input plain_text(const Context& context, const Input& input) {
  const Input text = decoded(context, input, stated_encoding(input.bytes(), ""));
  return find_line_end(text.bytes()).ends_with('\n') ? text : with_line_feeds(context, text);
}

}  // namespace gapless
