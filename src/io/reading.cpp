#include "io/reading.hpp"

#include <fmt/format.h>

#include <cmath>

namespace gapless {

void append_label(std::string& line, const std::vector<std::string>& labels, std::int64_t index,
                  int first_number, char delimiter) {
  if (labels.empty()) {
    const fmt::format_int number(index + first_number);
    line.append(number.data(), number.size());
  } else {
    append_id(line, labels[index], delimiter);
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
                   const FillFormat& format, const Dialect& dialect) {
  const auto append = [&](double value) {
    if (!std::isnan(value)) {
      answer.status == CellStatus::known ? append_known(line, value, dialect)
                                         : append_fill(line, value, format, dialect);
    }
    line += dialect.delimiter;
  };
  append(answer.value);
  if (with_bounds) {
    append(answer.lower);
    append(answer.upper);
  }
  line += status_word(answer.status);
}

void reject_clash(const Input& input, const char* earlier, const char* later, std::string_view cell,
                  std::string_view other_remedy, const std::string& likely_keys) {
  if (!likely_keys.empty()) {
    const auto give_keys = [likely_keys](ReadOptions& read) {
      read.keys.clear();
      for (const std::string_view key : split_record(likely_keys, ',')) read.keys.emplace_back(key);
    };
    throw Doubt(input.locate(later),
                fmt::format("{} has another value on line {}; --key {} would tell such lines "
                            "apart, and --duplicates mean, sum or last would merge them",
                            cell, input.line_of(earlier), excerpt(likely_keys)),
                {{"--key", likely_keys}, give_keys});
  }
  throw Doubt(
      input.locate(later),
      fmt::format("{} has another value on line {}; remove one, or merge them with "
                  "--duplicates mean, sum or last{}",
                  cell, input.line_of(earlier), other_remedy),
      {{"--duplicates", "mean"}, [](ReadOptions& read) { read.duplicates = Duplicates::mean; }});
}

}  // namespace gapless
