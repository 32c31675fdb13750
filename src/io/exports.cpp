#include "io/exports.hpp"

#include <algorithm>

#include "io/elements.hpp"
#include "io/limits.hpp"
#include "io/text_encoding.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

bool is_of_prometheus(std::string_view path) {
  return is_one_of(path, {"/status", "/data/resultType", "/data/result"});
}

bool is_of_rrdtool(std::string_view path) {
  return is_one_of(path, {"/xport", "/meta/step", "/meta/legend"});
}

}  // namespace

ReadOptions Export::complete(ReadOptions options) const {
  std::vector<std::string> named = options.ignored;
  named.insert(named.end(), options.keys.begin(), options.keys.end());
  named.insert(named.end(), options.values.begin(), options.values.end());
  named.insert(named.end(), {options.time, options.row, options.column});
  const auto unnamed = [&](std::vector<std::string> columns) {
    std::erase_if(columns, [&](const std::string& column) {
      return std::ranges::any_of(
          named, [&](const std::string& name) { return lower_case(name) == lower_case(column); });
    });
    return columns;
  };
  if (options.time.empty() && options.row.empty()) options.time = time;
  if (options.keys.empty() && options.column.empty()) options.keys = unnamed(keys);
  if (options.values.empty()) options.values = unnamed(values);
  for (const std::string& column : unnamed(ignored)) options.ignored.push_back(column);
  const std::optional<char> decimal_mark = options.csv.decimal_mark;
  options.csv = spelling;
  if (!spelling.decimal_mark) options.csv.decimal_mark = decimal_mark;
  return options;
}

void check_growth(const Input& input, std::size_t source_bytes, std::size_t written_bytes) {
  if (written_bytes <= std::max(freely_unpacked_bytes, most_expansion * source_bytes)) return;
  input.reject("would grow more than " + std::to_string(most_expansion) +
               " times as a table; shorten its names, or export it in parts");
}

std::string server_text(std::string_view text) {
  std::string shown(text.substr(0, 300));
  for (char& letter : shown) letter = static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  return shown;
}

std::optional<Export> convert_export(const Context& context, const Input& input) {
  const Markup markup = markup_of(input.bytes());
  if (markup == Markup::none) {
    if (!looks_like_influx(input.bytes())) return std::nullopt;
    return convert_influx(context, decode_text(context, input, {}));
  }
  if (is_totem_matrix(context, input)) return convert_totem_matrix(context, input);
  const std::string path = find_path(context, input, [&](std::string_view each) {
    return markup == Markup::xml || is_of_prometheus(each) || is_of_rrdtool(each);
  });
  if (is_of_rrdtool(path)) return convert_rrd_xport(context, input);
  if (markup == Markup::json && !path.empty()) return convert_prometheus(context, input);
  if (path == "/rrd") input.reject("is from rrdtool dump; export the series with rrdtool xport");
  input.reject(markup == Markup::xml
                   ? "is XML, but neither from rrdtool xport nor a TOTEM traffic matrix; export "
                     "the table as CSV"
                   : "is JSON, but neither from a Prometheus range query nor from rrdtool xport; "
                     "export the table as CSV");
}

}  // namespace gapless
