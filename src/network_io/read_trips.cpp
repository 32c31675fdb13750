#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/order_statistics.hpp"
#include "io/column_names.hpp"
#include "io/time_column.hpp"
#include "io/time_fields.hpp"
#include "network_io/formats.hpp"
#include "table/label_index.hpp"
#include "table/text.hpp"
#include "table/timestamp.hpp"

namespace gapless {

struct TimeSpelling::Parts {
  TimeNotation notation;
  std::string example;
};

namespace {

TimeNotation notation_of(const std::string& example) {
  auto notation = TimeNotation::guess(std::array{example}, true);
  if (!notation) throw Error(ErrorKind::bad_input, unknown_time(example));
  const auto doubt = notation->settle(1, [&](std::size_t) { return TimeLabel(example); }, {});
  if (doubt && doubt->is_open) throw Error(ErrorKind::bad_input, doubt->message);
  return *notation;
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

/// Trips need not be in order, so all of them may be needed to tell the day from the month.
TimeSpelling::Parts spelling_of(const Context& context, const NamedCsv& csv,
                                const TimeFields& fields, const TimeOptions& options,
                                std::vector<std::string>& warnings) {
  std::vector<TimeLabel> labels;
  csv.for_each_line(context, [&](const NamedCsv::Line& line) {
    labels.push_back(fields.label([&](std::size_t at) { return line.field(at); }));
  });
  if (labels.empty()) csv.input().reject("has a header and no data");
  const auto notation = guess_notation(csv.input(), labels, true, options, warnings,
                                       csv.csv().dialect().decimal_mark);
  if (!notation)
    csv.input().reject(labels.front().text.data(), unknown_time(labels.front().joined()));
  return {*notation, labels.front().joined()};
}

/// An arrival before the departure is in the second pass of a repeated hour, if it can be.
double arrival_after(double departure, double arrival, const TimeNotation& notation) {
  const TimeZone* zone = notation.zone();
  if (zone == nullptr || !notation.is_local() || std::isnan(arrival) || arrival >= departure)
    return arrival;
  const auto both = zone->instants_of(zone->wall_time(arrival));
  return both ? both->last : arrival;
}

void warn_of_stray_times(const Input& input, TripFile& file) {
  constexpr double farthest_in_spreads = 30;
  constexpr double month = 31 * 86400;
  const std::vector<Trip>& trips = file.trips.list;
  std::vector<double> times(trips.size());
  std::ranges::transform(trips, times.begin(), &Trip::time);
  const auto quartile = [&](std::int64_t which) {
    return value_of_rank(times, which * std::ssize(times) / 4);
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

/// pandas writes whole numbers so in a column that has a hole.
void warn_of_decimal_twins(const Input& input, TripFile& file) {
  const std::set<std::string_view> zones(file.trips.zones.begin(), file.trips.zones.end());
  for (const std::string_view zone : zones) {
    if (!zone.ends_with(".0")) continue;
    const std::string_view whole = zone.substr(0, zone.size() - 2);
    if (!zones.contains(whole)) continue;
    file.warnings.push_back(
        fmt::format("{}: {} and {} are taken as two places; if they are one, spell them alike",
                    input.name(), excerpt(whole), excerpt(zone)));
    return;
  }
}

std::optional<int> offset_of(std::string_view time) {
  const auto stamp = parse_timestamp(time);
  if (!stamp || !stamp->has(Timestamp::offset)) return std::nullopt;
  return stamp->offset_seconds;
}

}  // namespace

TimeSpelling::TimeSpelling(std::string example)
    : parts_(std::make_shared<Parts>(Parts{notation_of(example), std::move(example)})) {}

TimeSpelling::TimeSpelling(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

bool TimeSpelling::is_clock() const {
  return parts_->notation.is_clock();
}

std::optional<double> TimeSpelling::parse(std::string_view text) const {
  return parts_->notation.parse_any(text);
}

std::string TimeSpelling::operator()(double time) const {
  return parts_->notation.format(time, parts_->example);
}

TripFile read_trips(const Context& context, const std::string& path, const ColumnNames& columns,
                    const CsvOptions& spelling) {
  const NamedCsv csv(context, Input(context, path), spelling, "time,source,target[,value][,end]");
  const TripColumns found = find_columns(csv, columns);
  const TimeFields start = time_fields_at(csv.csv(), found.time);
  TripFile file;
  csv.csv().add_warnings(file.warnings);
  const auto times = std::make_shared<TimeSpelling::Parts>(
      spelling_of(context, csv, start, columns.times, file.warnings));
  file.spelling = TimeSpelling(times);
  const TimeNotation& notation = times->notation;
  const ValueParser holes({});
  if (found.value) file.value_column = csv.names()[*found.value];
  LabelIndex zones;
  LineCounter line_of(csv.input());
  std::optional<int> only_offset = notation.zone() ? std::nullopt : offset_of(times->example);
  csv.for_each_line(context, [&](const NamedCsv::Line& line) {
    const auto time = [&](const TimeFields& fields, bool may_lack) {
      const TimeLabel label = fields.label([&](std::size_t at) { return line.field(at); });
      if (const auto read = notation.parse(label)) return *read;
      if (!may_lack || !std::isnan(holes.parse(label.text).value_or(0)))
        line.reject(notation.complaint(label));
      return hole<>;
    };
    const double departure = time(start, false);
    const double arrival = found.end ? time({*found.end}, true) : hole<>;
    // A bicycle may be left away from any station. No node has that empty id.
    const auto zone = [&](std::size_t column) {
      return zones.add(line.field(column).empty() ? "" : line.id(column));
    };
    file.trips.list.push_back({departure,
                               {zone(found.source), zone(found.target)},
                               found.value ? line.number_or_hole(*found.value) : 1,
                               arrival_after(departure, arrival, notation)});
    file.lines.push_back(line_of(line.place()));
    if (!only_offset || only_offset == offset_of(line.field(found.time))) return;
    only_offset.reset();
    file.warnings.push_back(
        csv.input().locate(line.place()) +
        ": the offset from UTC changes, which --period follows only if --timezone names the zone");
  });
  file.trips.zones = zones.labels();
  warn_of_decimal_twins(csv.input(), file);
  if (notation.is_clock()) warn_of_stray_times(csv.input(), file);
  return file;
}

}  // namespace gapless
