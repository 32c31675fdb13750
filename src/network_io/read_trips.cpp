#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/column_names.hpp"
#include "io/time_column.hpp"
#include "network_io/formats.hpp"
#include "table/label_index.hpp"
#include "table/timestamp.hpp"

namespace gapless {
namespace {

TimeNotation notation_of(const std::string& example) {
  if (const auto notation = TimeNotation::guess(std::array{example}, true)) return *notation;
  throw Error(ErrorKind::bad_input, unknown_time(example));
}

struct TripColumns {
  std::size_t time;
  std::size_t source;
  std::size_t target;
  std::optional<std::size_t> value;
  std::optional<std::size_t> end;
};

/// Besides the plain names, it knows those in the records of taxis and of shared bicycles.
TripColumns find_columns(const NamedCsv& csv, const ColumnNames& names) {
  const auto required = [&](const std::string& name, const std::string& role, NamedCsv::Names usual,
                            bool (*test)(std::string_view)) {
    const auto found = csv.find(usual) ? csv.find(usual) : csv.find(test);
    return csv.require(named_or(csv, name, "--" + role, found), role, "--" + role);
  };
  TripColumns found{
      required(names.time, "time",
               {"time", "start", "starttime", "startedat", "departure", "pickupdatetime",
                "lpeppickupdatetime", "tpeppickupdatetime"},
               names_time),
      required(names.source, "source", {"source", "pulocationid", "startstationid"}, names_source),
      required(names.target, "target", {"target", "dolocationid", "endstationid"}, names_target)};
  // "end" may as well hold the target.
  const auto unless_taken = [&](NamedCsv::Names usual) {
    const auto column = csv.find(usual);
    const bool is_taken = column == found.time || column == found.source || column == found.target;
    return is_taken ? std::nullopt : column;
  };
  found.value = named_or(
      csv, names.value, "--value",
      unless_taken({"value", "weight", "demand", "trips", "count", "passengers", "customers"}));
  found.end =
      named_or(csv, names.end, "--end",
               unless_taken({"end", "endtime", "endedat", "stoptime", "arrival", "dropoffdatetime",
                             "lpepdropoffdatetime", "tpepdropoffdatetime"}));
  return found;
}

/// A time that is spelled as most are.
std::string usual_time(const NamedCsv& csv, std::size_t column) {
  const std::vector<std::string_view>& sample = csv.csv().sample(column);
  if (sample.empty()) csv.input().reject("has a header and no data");
  const auto notation = TimeNotation::guess(sample, true);
  for (const std::string_view text : sample) {
    const auto time = notation ? notation->parse(text) : std::nullopt;
    if (!time) continue;
    const TimeNotation own = notation_of(std::string(text));
    if (own.parse(text) == time && own.is_clock() == notation->is_clock()) return std::string(text);
  }
  csv.input().reject(sample.front().data(), unknown_time(sample.front()));
}

void warn_of_stray_times(const Input& input, TripFile& file) {
  constexpr double farthest_in_spreads = 30;
  constexpr double month = 31 * 86400;
  const std::vector<Trip>& trips = file.trips.list;
  std::vector<double> times(trips.size());
  std::ranges::transform(trips, times.begin(), &Trip::time);
  const auto quartile = [&](std::int64_t which) {
    const auto at = times.begin() + which * std::ssize(times) / 4;
    std::ranges::nth_element(times, at);
    return *at;
  };
  const double middle = quartile(2);
  const double reach = std::max(month, farthest_in_spreads * (quartile(3) - quartile(1)));
  const auto is_stray = [&](const Trip& trip) { return std::abs(trip.time - middle) > reach; };
  const auto first = std::ranges::find_if(trips, is_stray);
  if (first == trips.end()) return;
  file.warnings.push_back(
      fmt::format("{}, line {}: the time {} lies far from the others ({} such in all); check it",
                  input.name(), file.lines[first - trips.begin()], file.spelling(first->time),
                  std::ranges::count_if(trips, is_stray)));
}

std::optional<int> offset_of(std::string_view time) {
  const auto stamp = parse_timestamp(time);
  if (!stamp || stamp->style.zone.empty()) return std::nullopt;
  return stamp->style.zone_seconds;
}

}  // namespace

TimeSpelling::TimeSpelling(std::string example) : example_(std::move(example)) {}

bool TimeSpelling::is_clock() const {
  return notation_of(example_).is_clock();
}

std::optional<double> TimeSpelling::parse(std::string_view text) const {
  // Nobody wants to type Unix time.
  if (const auto stamp = parse_timestamp(text); stamp && is_clock() && !parse_timestamp(example_)) {
    return stamp->seconds;
  }
  return notation_of(example_).parse(text);
}

std::string TimeSpelling::operator()(double time) const {
  return notation_of(example_).format(time, example_);
}

TripFile read_trips(const Context& context, const std::string& path, const ColumnNames& columns,
                    const CsvOptions& spelling) {
  const NamedCsv csv(context, Input(context, path), spelling, "time,source,target[,value][,end]");
  const TripColumns found = find_columns(csv, columns);
  const std::string example = usual_time(csv, found.time);
  const TimeNotation notation = notation_of(example);
  const ValueParser holes({});
  TripFile file{.spelling = TimeSpelling(example)};
  if (found.value) file.value_column = csv.names()[*found.value];
  LabelIndex zones;
  LineCounter line_of(csv.input());
  std::optional<int> only_offset = offset_of(example);
  csv.for_each_line(context, [&](const NamedCsv::Line& line) {
    const auto time = [&](std::size_t column, bool may_lack) {
      const std::string_view text = line.field(column);
      if (const auto read = notation.parse(text)) return *read;
      if (!may_lack || !std::isnan(holes.parse(text).value_or(0))) line.reject(unknown_time(text));
      return hole<>;
    };
    // A bicycle may be left away from any station. No node has that empty id.
    const auto zone = [&](std::size_t column) {
      return zones.add(line.field(column).empty() ? "" : line.id(column));
    };
    file.trips.list.push_back({time(found.time, false),
                               {zone(found.source), zone(found.target)},
                               found.value ? line.number_or_hole(*found.value) : 1,
                               found.end ? time(*found.end, true) : hole<>});
    file.lines.push_back(line_of(line.place()));
    if (!only_offset || only_offset == offset_of(line.field(found.time))) return;
    only_offset.reset();
    file.warnings.push_back(
        csv.input().locate(line.place()) +
        ": the offset from UTC changes, which --period does not follow; to count trips by the "
        "local clock, write times without offsets");
  });
  file.trips.zones = zones.labels();
  if (notation.is_clock()) warn_of_stray_times(csv.input(), file);
  return file;
}

}  // namespace gapless
