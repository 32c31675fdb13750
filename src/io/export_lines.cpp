#include "io/export_lines.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/cells.hpp"
#include "gapless/error.hpp"
#include "io/csv_fields.hpp"
#include "io/exports.hpp"
#include "table/numbers.hpp"

namespace gapless {

Input ExportLines::gather(const Context& context, const std::string& name,
                          std::vector<std::string>& warnings,
                          const std::function<void(ExportLines&)>& write) {
  const auto write_and_check = [&](const Input::Append& append) {
    ExportLines lines(append);
    write(lines);
    if (lines.finite_ == 0) {
      const std::string held = lines.empty_ + lines.infinite_ == 0
                                   ? "it has no samples"
                                   : fmt::format("of its samples, {} are NaN and {} are infinite",
                                                 lines.empty_, lines.infinite_);
      throw Error(ErrorKind::bad_input,
                  fmt::format("{}: has no finite value: {}; check the query and its range of time",
                              name, held));
    }
    if (lines.infinite_ > 0) {
      warnings.push_back(
          fmt::format("{}: infinite values are read as holes: {}", name, lines.infinite_));
    }
  };
  return {context, name + " as CSV", write_and_check};
}

void ExportLines::start_file(const Input& input) {
  source_bytes_ += input.bytes().size();
}

void ExportLines::add_text(std::string_view text) {
  append_id(line_, text);
  line_ += ',';
}

void ExportLines::add_value(const Input& input, const Element& element) {
  check_growth(input, source_bytes_, written_bytes_);
  const auto value = element.text.empty() ? hole<> : parse_number(element.text);
  if (!value) {
    input.reject(element.place, excerpt(element.text) + " is not a number; correct it");
  }
  if (std::isfinite(*value)) {
    line_ += element.text;
    ++finite_;
  } else {
    ++(std::isnan(*value) ? empty_ : infinite_);
  }
  line_ += ',';
}

void ExportLines::end_line() {
  if (line_.empty()) return;
  line_.back() = '\n';
  append_(line_);
  written_bytes_ += line_.size();
  line_.clear();
}

}  // namespace gapless
