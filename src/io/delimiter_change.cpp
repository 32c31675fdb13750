#include "io/delimiter_change.hpp"

#include <utility>

#include "io/csv_syntax.hpp"

namespace gapless {

std::string DelimiterChange::convert(std::string_view piece) {
  std::string text;
  text.reserve(piece.size());
  for (const char letter : piece) {
    if (!is_in_quotes_ && (letter == from_ || letter == '\n' || letter == '\r')) {
      end_field(text);
      text += letter == from_ ? to_ : letter;
      continue;
    }
    if (letter == '"' && (is_quoted_ || field_.find_first_not_of(' ') == std::string::npos)) {
      is_quoted_ = true;
      is_in_quotes_ = !is_in_quotes_;
    }
    field_ += letter;
    if (is_at_start_ && field_ == byte_order_mark) text += std::exchange(field_, {});
  }
  return text;
}

std::string DelimiterChange::finish() {
  std::string text;
  end_field(text);
  return text;
}

void DelimiterChange::end_field(std::string& text) {
  if (field_.find(to_) == std::string::npos) {
    text += field_;
  } else if (is_quoted_) {
    text += trim(field_);
  } else {
    append_field(text, trim(field_), to_);
  }
  field_.clear();
  is_quoted_ = false;
  is_at_start_ = false;
}

}  // namespace gapless
