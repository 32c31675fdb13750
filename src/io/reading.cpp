#include "io/reading.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/csv_syntax.hpp"

namespace gapless {

void append_label(std::string& line, const std::vector<std::string>& labels, std::int64_t index,
                  int first_number, char delimiter) {
  if (labels.empty()) {
    const fmt::format_int number(index + first_number);
    line.append(number.data(), number.size());
  } else {
    append_field(line, labels[index], delimiter);
  }
}

std::string_view status_word(CellStatus status) {
  switch (status) {
    case CellStatus::known:
      return "known";
    case CellStatus::filled:
      return "filled";
    case CellStatus::fallback:
      return "fallback";
    case CellStatus::unfilled:
      break;
  }
  return "unfilled";
}

void append_answer(std::string& line, const Answer& answer, bool with_bounds,
                   const FillFormat& format, char delimiter) {
  const auto append = [&](double value) {
    if (!std::isnan(value)) {
      answer.status == CellStatus::known ? append_exact(line, value) : format.append(line, value);
    }
    line += delimiter;
  };
  append(answer.value);
  if (with_bounds) {
    append(answer.lower);
    append(answer.upper);
  }
  line += status_word(answer.status);
}

void reject_clash(const Input& input, const char* earlier, const char* later, std::string_view cell,
                  std::string_view other_remedy) {
  input.reject(later, fmt::format("{} has another value on line {}; remove one, or merge them with "
                                  "--duplicates mean, sum or last{}",
                                  cell, input.line_of(earlier), other_remedy));
}

}  // namespace gapless
