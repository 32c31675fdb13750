// Writing the fields of a dialect.
#pragma once

#include <string>
#include <string_view>

#include "io/csv_syntax.hpp"
#include "table/numbers.hpp"

namespace gapless {

/// Gives the number that ends `line`, from `start` on, a decimal comma.
void use_decimal_comma(std::string& line, std::size_t start, char delimiter);

inline void append_fill(std::string& line, double value, const FillFormat& format,
                        const Dialect& dialect) {
  const std::size_t start = line.size();
  format.append(line, value);
  if (dialect.decimal_mark == ',') use_decimal_comma(line, start, dialect.delimiter);
}

/// With all its digits.
template <class Real>
void append_known(std::string& line, Real value, const Dialect& dialect) {
  const std::size_t start = line.size();
  append_exact(line, value);
  if (dialect.decimal_mark == ',') use_decimal_comma(line, start, dialect.delimiter);
}

/// Appends a label as a field. One that a spreadsheet would run as a formula gets an apostrophe
/// before it, which `field_text` takes off again.
void append_id(std::string& line, std::string_view id, char delimiter = ',');
/// With that apostrophe where it needs one, and without quotes.
std::string guarded_id(std::string_view id);

}  // namespace gapless
