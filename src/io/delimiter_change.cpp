#include "io/delimiter_change.hpp"

#include <utility>

#include "io/csv_syntax.hpp"

namespace gapless {

std::string DelimiterChange::convert(std::string_view piece) {
  std::string text;
  text.reserve(piece.size());
  for (const char letter : piece) {
    if (!is_in_quotes_ && (letter == from_ || letter == '\n' || letter == '\r')) {
      end_field(text, letter == from_);
      text += letter == from_ ? to_ : letter;
      continue;
    }
    if (letter == '"' && !is_in_comment_ &&
        (is_quoted_ || field_.find_first_not_of(' ') == std::string::npos)) {
      is_quoted_ = true;
      is_in_quotes_ = !is_in_quotes_;
    }
    field_ += letter;
    is_in_comment_ = is_in_comment_ || (!has_previous_ && field_ == "# ");
    if (is_at_start_ && field_ == byte_order_mark) text += std::exchange(field_, {});
  }
  return text;
}

std::string DelimiterChange::finish() {
  std::string text;
  end_field(text, false);
  return text;
}

void DelimiterChange::end_field(std::string& text, bool has_next) {
  if (to_ == ' ') {
    // A run of spaces cannot show an empty field.
    const bool is_lost = from_ == run_of_spaces && field_.empty() && (has_next || has_previous_);
    text += is_lost ? "NA" : field_;
  } else if (is_in_comment_ || field_.find(to_) == std::string::npos) {
    text += stands_for_spaces(from_) ? trim(field_) : field_;
  } else if (is_quoted_) {
    text += trim(field_);
  } else {
    append_field(text, trim(field_), to_);
  }
  field_.clear();
  is_quoted_ = false;
  is_at_start_ = false;
  has_previous_ = has_next;
  is_in_comment_ = is_in_comment_ && has_next;
}

}  // namespace gapless
