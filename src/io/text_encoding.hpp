// Text in other encodings than UTF-8, through iconv.
#pragma once

#include <iconv.h>

#include <string>
#include <string_view>

#include "io/csv_syntax.hpp"
#include "io/input.hpp"

namespace gapless {

/// Changes the encoding of text, piece by piece. A piece may end anywhere.
class Recoder {
 public:
  /// Throws if iconv does not know one of the two.
  Recoder(const std::string& from, const std::string& to);
  ~Recoder() { ::iconv_close(state_); }
  Recoder(const Recoder&) = delete;
  Recoder& operator=(const Recoder&) = delete;

  /// Appends to `text`. False if it stopped at a character that either encoding lacks.
  [[nodiscard]] bool convert(std::string_view piece, std::string& text);
  [[nodiscard]] bool is_within_character() const { return !held_.empty(); }

 private:
  iconv_t state_;
  std::string held_;
};

/// What a byte-order mark says, or else `given`, or else the zero bytes of UTF-16. Empty if the
/// text may be UTF-8 or have a byte for each letter.
std::string stated_encoding(std::string_view bytes, const std::string& given);

bool is_utf8(std::string_view text);
/// For text that is not all UTF-8: that still if most is, and else Latin-1 as Windows extends it.
std::string likeliest_encoding(const Input& input);
/// Whether letters beyond ASCII mostly come in runs, as they do not in western languages.
bool seems_other_script(std::string_view bytes);

/// The input in UTF-8. A byte-order mark stays one.
Input decoded(const Context& context, const Input& input, const std::string& encoding);
/// The same, from the encoding that the functions above find.
Input decode_text(const Context& context, const Input& input, const std::string& given);

}  // namespace gapless
