#pragma once

#include <string>
#include <string_view>

namespace gapless {

/// Gives CSV text another delimiter, piece by piece. A piece may end anywhere.
class DelimiterChange {
 public:
  DelimiterChange(char from, char to) : from_(from), to_(to) {}

  /// Holds back the last field, which the next piece may continue.
  std::string convert(std::string_view piece);
  /// What is still held back.
  std::string finish();

 private:
  void end_field(std::string& text, bool has_next);

  char from_;
  char to_;
  std::string field_;
  bool is_quoted_ = false;
  bool is_in_quotes_ = false;
  bool is_in_comment_ = false;
  bool is_at_start_ = true;
  bool has_previous_ = false;  ///< A field on the same line.
};

}  // namespace gapless
