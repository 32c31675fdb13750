// The XML or JSON of rrdtool xport, as a wide table.
#include <fmt/core.h>

#include <set>
#include <utility>

#include "io/export_lines.hpp"
#include "io/exports.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

/// The two formats are alike below the top.
std::string_view inner_path(const Element& element) {
  constexpr std::string_view top = "/xport";
  return element.path.substr(element.path.starts_with(top) ? top.size() : 0);
}

bool is_xport_row(std::string_view path) {
  return path == "/data/row" || path == "/data/*";
}

bool is_xport_cell(std::string_view path) {
  return is_xport_row(path.substr(0, path.rfind('/')));
}

/// What the head of an export says, and what its rows turn out to be like.
struct XportOutline {
  std::optional<std::int64_t> start;
  std::optional<std::int64_t> end;
  std::int64_t step = 0;
  std::vector<std::string> legend;
  std::int64_t rows = 0;
  bool rows_have_times = false;
};

std::int64_t seconds_in(const Input& input, const Element& element) {
  constexpr std::int64_t most = std::int64_t{1} << 40;
  const std::int64_t seconds = parse_integer(element.text).value_or(-1);
  if (seconds >= 0 && seconds < most) return seconds;
  input.reject(element.place, excerpt(element.text) + " is not a number of seconds; correct it");
}

XportOutline outline_of(const Context& context, const Input& input) {
  XportOutline outline;
  std::size_t first_cells = 0;
  const auto close = [&](const Element& element) {
    const std::string_view path = inner_path(element);
    if (is_xport_cell(path)) {
      first_cells += outline.rows == 0;
      outline.rows_have_times |= element.name == "t";
    } else if (is_xport_row(path)) {
      ++outline.rows;
    } else if (path == "/meta/start") {
      outline.start = seconds_in(input, element);
    } else if (path == "/meta/end") {
      outline.end = seconds_in(input, element);
    } else if (path == "/meta/step") {
      outline.step = seconds_in(input, element);
    } else if (path == "/meta/legend/entry" || path == "/meta/legend/*") {
      outline.legend.emplace_back(trim(element.text));
    }
  };
  walk_elements(context, input, {{}, close});
  if (outline.legend.empty()) input.reject("has no legend, as rrdtool xport always writes");
  if (markup_of(input.bytes()) == Markup::json) {
    outline.rows_have_times = first_cells == outline.legend.size() + 1;
  }
  return outline;
}

/// The last row is at `end`. Versions of rrdtool differ in whether the first is at `start` or a
/// step later.
std::int64_t first_time(const Input& input, const XportOutline& outline) {
  if (outline.start && outline.end && outline.step > 0) {
    const std::int64_t span = *outline.end - *outline.start;
    const std::int64_t late = span / outline.step + 1 - outline.rows;
    if (span % outline.step == 0 && (late == 0 || late == 1)) {
      return *outline.start + late * outline.step;
    }
  }
  input.reject(fmt::format(
      "its {} rows do not fit its start, end and step, so their times are in doubt; export it "
      "again with rrdtool xport --showtime",
      outline.rows));
}

/// A legend may be empty, or the same as another.
void add_xport_header(const std::vector<std::string>& legend, ExportLines& lines) {
  std::set<std::string> taken = {"", "time"};
  lines.add_text("time");
  for (std::size_t column = 0; column < legend.size(); ++column) {
    const std::string& name = legend[column];
    lines.add_text(taken.insert(name).second
                       ? name
                       : fmt::format("{}#{}", name.empty() ? "series" : name, column + 1));
  }
  lines.end_line();
}

void add_xport_rows(const Context& context, const Input& input, const XportOutline& outline,
                    ExportLines& lines) {
  const bool has_times = outline.rows_have_times;
  const bool is_json = markup_of(input.bytes()) == Markup::json;
  std::int64_t time = has_times || outline.rows == 0 ? 0 : first_time(input, outline);
  std::size_t cells = 0;
  const auto close = [&](const Element& element) {
    const std::string_view path = inner_path(element);
    if (is_xport_cell(path)) {
      const bool is_time = has_times && cells == 0;
      if (!is_json && is_time != (element.name == "t")) {
        input.reject(element.place, "every row needs one time, before its values, or none does");
      }
      if (cells++ == 0) {
        lines.add_text(std::to_string(is_time ? seconds_in(input, element) : time));
      }
      if (!is_time) lines.add_value(input, element);
    } else if (is_xport_row(path)) {
      if (std::exchange(cells, 0) != outline.legend.size() + has_times) {
        input.reject(element.place,
                     fmt::format("a row needs a value for each of the {} series of the legend",
                                 outline.legend.size()));
      }
      lines.end_line();
      if (!has_times) time += outline.step;
    }
  };
  walk_elements(context, input, {{}, close});
}

}  // namespace

Export convert_rrd_xport(const Context& context, const Input& input) {
  const XportOutline outline = outline_of(context, input);
  std::vector<std::string> warnings;
  Input csv = ExportLines::gather(context, input.name(), warnings, [&](ExportLines& lines) {
    lines.start_file(input);
    add_xport_header(outline.legend, lines);
    add_xport_rows(context, input, outline, lines);
  });
  const bool is_json = markup_of(input.bytes()) == Markup::json;
  return {.format = is_json ? "rrdtool xport JSON" : "rrdtool xport XML",
          .csv = std::move(csv),
          .warnings = std::move(warnings)};
}

}  // namespace gapless
