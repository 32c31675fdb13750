#include "io/column_names.hpp"

#include <string>

#include "table/text.hpp"

namespace gapless {
namespace {

bool has_id_ending(std::string_view name) {
  const std::string lower = lower_case(name);
  return lower.ends_with("_id") || lower.ends_with(" id") || name.ends_with("Id") ||
         (name.ends_with("ID") && name.size() > 2 && name[name.size() - 3] >= 'a');
}

/// The name without an ending such as "id".
std::string stem(std::string_view name) {
  std::string word = plain_name(name);
  if (word.size() > 2 && word.ends_with("id")) word.resize(word.size() - 2);
  return word;
}

bool names_item(std::string_view name) {
  return is_one_of(stem(name), {"item", "movie", "product", "service"});
}

}  // namespace

std::string plain_name(std::string_view name) {
  std::string word = lower_case(name.substr(0, name.find_first_of("([")));
  std::erase_if(word, [](char letter) {
    return std::string_view(" _-.#:@").find(letter) != std::string_view::npos;
  });
  return word;
}

bool names_source(std::string_view name) {
  return is_one_of(stem(name), {"source", "src", "from", "origin"});
}

bool names_target(std::string_view name) {
  return is_one_of(stem(name), {"target", "dst", "dest", "destination", "to"});
}

bool names_time(std::string_view name) {
  return is_one_of(
      plain_name(name),
      {"time",     "timestamp", "datetime", "date",   "ts",      "t",           "ds",
       "epoch",    "unixtime",  "timems",   "times",  "timeutc", "timestampms", "step",
       "timestep", "slot",      "tick",     "second", "seconds", "minute",      "hour",
       "day",      "week",      "month",    "year",   "zeit",    "datum",       "fecha"});
}

bool may_name_time(std::string_view name) {
  const std::string word = plain_name(name);
  const auto has = [&](const char* part) { return word.find(part) != std::string::npos; };
  return has("time") || has("date") || has("epoch") || word == "clock" || name.ends_with("_at") ||
         name.ends_with("_ts") || name.starts_with("ts_");
}

bool may_name_line_number(std::string_view name) {
  return is_one_of(plain_name(name), {"", "id", "index", "row", "rowid", "unnamed0"});
}

bool names_value(std::string_view name) {
  return is_one_of(plain_name(name), {"value", "val", "rating", "stars", "measurement", "reading"});
}

bool names_label(std::string_view name) {
  return has_id_ending(name) || names_source(name) || names_target(name) || names_item(name) ||
         is_one_of(stem(name),
                   {"id",      "key",    "name",  "label",     "index",  "unnamed0", "row",
                    "column",  "col",    "user",  "series",    "metric", "variable", "host",
                    "node",    "device", "port",  "interface", "link",   "sensor",   "station",
                    "ifindex", "ifname", "iface", "hostname",  "router", "instance"});
}

bool may_name_amount(std::string_view name) {
  return is_one_of(plain_name(name), {"user", "link", "index", "service", "product", "metric",
                                      "source", "target", "from", "to"});
}

bool names_remark(std::string_view name) {
  return is_one_of(plain_name(name), {"note", "notes", "comment", "comments", "remark", "remarks"});
}

bool names_summary(std::string_view label) {
  return is_one_of(plain_name(label), {"total", "totals", "grandtotal", "sum", "average", "mean"});
}

bool name_matrix_axes(std::string_view row, std::string_view column) {
  const std::string first = stem(row);
  const std::string second = stem(column);
  return (first == "row" && is_one_of(second, {"column", "col"})) ||
         (first == "user" && names_item(column));
}

bool name_link_ends(std::string_view from, std::string_view to) {
  return names_source(from) && names_target(to);
}

}  // namespace gapless
