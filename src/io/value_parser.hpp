#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/cells.hpp"
#include "io/input.hpp"
#include "table/grouped_numbers.hpp"

namespace gapless {

/// Reads the value of a cell, and knows which texts and numbers mean a hole.
class ValueParser {
 public:
  /// `missing` adds to the usual spellings, such as "NA" and "null".
  explicit ValueParser(const std::vector<std::string>& missing,
                       std::optional<char> decimal_mark = {});

  [[nodiscard]] char decimal_mark() const { return decimal_mark_.value_or('.'); }

  /// A finite number, NaN for a hole, and nothing for any other text.
  [[nodiscard]] std::optional<double> parse(std::string_view text) const;

  /// `number`, or NaN if it stands for a hole.
  template <class T>
  [[nodiscard]] T screen(T number) const {
    for (const double marker : markers_) {
      if (number == static_cast<T>(marker)) return hole<T>;
    }
    return number;
  }

 private:
  std::vector<std::string> spellings_;
  std::vector<double> markers_;
  std::optional<char> decimal_mark_;
};

/// Throws the error for `text`, a part of `input` that `ValueParser` could not read. `whose` is
/// such as "column \"load\"".
[[noreturn]] void reject_value(const Input& input, std::string_view text, std::string_view whose);

/// Such as "10.100.200.101", which is more likely a host than a number with thousands points.
bool is_like_address(std::string_view text);

/// What to do about a number that does not read, such as "1,5" among points; else empty.
std::string number_advice(std::string_view text);

/// Whether unreadable `text` is surely meant as a number, as "1,5" and "inf" are.
bool resembles_number(std::string_view text);

}  // namespace gapless
