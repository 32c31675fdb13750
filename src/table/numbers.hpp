// Numbers to and from text, exactly and without regard to the locale.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "gapless/matrix.hpp"
#include "table/cell_store.hpp"

namespace gapless {

/// The powers of ten that a double holds exactly. Dividing up to 15 digits by one of them
/// rounds correctly (Clinger's fast path).
constexpr std::array<double, 23> powers_of_ten = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/// The number that is the whole of `text`. It may be NaN or infinite.
std::optional<double> parse_number(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);

/// Appends the shortest text that reads back as `value`.
void append_exact(std::string& text, double value);
void append_exact(std::string& text, float value);

/// Prints estimates with two digits more than the measurements around them have.
class FillFormat {
 public:
  explicit FillFormat(const Matrix& known);

  void append(std::string& text, double value) const;
  auto operator<=>(const FillFormat&) const = default;

 private:
  int digits_;
};

/// From a few rows all over the store.
FillFormat format_of(const CellStore& cells);

}  // namespace gapless
