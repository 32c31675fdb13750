// Numbers with either decimal mark, and with their thousands set apart.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gapless {

inline constexpr std::string_view typographic_minus = "\xe2\x88\x92";

/// A number as `parse_number` reads it: "-1234.5" for "-1.234,5" or "-1 234,5" under a decimal
/// comma. Nothing for other text. While the mark is not known, it is a point, and no comma passes.
std::optional<std::string> plain_number(std::string_view text, std::optional<char> decimal_mark);

/// The value of such a number, or of any other that `parse_number` reads.
std::optional<double> parse_grouped(std::string_view text, std::optional<char> decimal_mark);

}  // namespace gapless
