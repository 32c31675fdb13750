#include "outcome.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gapless/words.hpp"
#include "paths.hpp"

namespace gapless::cli {

std::string as_text(const Outcome& outcome, const Paths& paths, double seconds) {
  std::string written;
  for (const std::string& path : output_paths(paths)) {
    written.append(written.empty() ? "" : ", ").append(path == "-" ? "standard output" : path);
  }
  if (written.empty()) return outcome.text;
  return outcome.text + line("Wrote", fmt::format("{}, after {:.2f} s", written, seconds));
}

std::string as_json(const Outcome& outcome, double seconds) {
  Json json = outcome.json;
  json["seconds"] = seconds;
  json["warnings"] = outcome.warnings;
  // Labels may be in any encoding; what is not UTF-8 becomes U+FFFD.
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

std::string line(std::string_view heading, const std::string& text) {
  return fmt::format("{:<9}{}\n", heading, words::printable(text));
}

std::string read_lines(const Request& request, const std::string& format,
                       const std::string& shape) {
  return line("Read", input_name(request.paths.table) + ", " + format) + line("", shape);
}

std::string shape_text(const Inspection& table) {
  return words::shape(table.rows, table.columns, table.known);
}

Json shape_json(const Inspection& table) {
  return {{"rows", table.rows},
          {"columns", table.columns},
          {"known", table.known},
          {"holes", table.rows * table.columns - table.known}};
}

Json baseline_json(Baseline baseline, const Accuracy& accuracy) {
  return {{"baseline", words::name(baseline)},
          {"baseline_nmae", accuracy.nmae},
          {"baseline_rmse", accuracy.rmse}};
}

Json period_or_null(std::int64_t steps) {
  return steps > 0 ? Json(steps) : Json();
}

std::vector<std::string> joined(std::vector<std::string> first,
                                const std::vector<std::string>& second) {
  for (const std::string& text : second) {
    if (std::ranges::count(first, text) == 0) first.push_back(text);
  }
  return first;
}

}  // namespace gapless::cli
