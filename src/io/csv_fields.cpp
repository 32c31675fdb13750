#include "io/csv_fields.hpp"

namespace gapless {

void use_decimal_comma(std::string& line, std::size_t start, char delimiter) {
  const std::size_t point = line.find('.', start);
  if (point == std::string::npos) return;
  line[point] = ',';
  if (delimiter == ',') line.insert(start, 1, '"') += '"';
}

std::string guarded_id(std::string_view id) {
  return std::string(is_like_formula(id) ? "'" : "").append(id);
}

void append_id(std::string& line, std::string_view id, char delimiter) {
  if (is_like_formula(id)) return append_field(line, guarded_id(id), delimiter);
  append_field(line, id, delimiter);
}

}  // namespace gapless
