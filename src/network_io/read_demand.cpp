#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/require.hpp"
#include "io/batches.hpp"
#include "io/column_names.hpp"
#include "io/exports.hpp"
#include "io/time_column.hpp"
#include "io/time_fields.hpp"
#include "io/time_rows.hpp"
#include "network_io/demand_lines.hpp"
#include "scale/budget.hpp"

namespace gapless {
namespace {

constexpr std::string_view arrow = "->";

bool has_arrow(std::string_view label) {
  return label.find(arrow) != std::string_view::npos;
}

std::pair<std::string_view, std::string_view> ends_of(const Input& input, const char* place,
                                                      std::string_view label) {
  const std::size_t at = label.find(arrow);
  const std::string_view source = trim(label.substr(0, at));
  const std::string_view target = has_arrow(label) ? trim(label.substr(at + arrow.size())) : "";
  if (source.empty() || target.empty() || has_arrow(target)) {
    input.reject(place, excerpt(label) +
                            " does not name two zones as \"A->B\" does; correct it, or give the "
                            "file the columns time,source,target,value");
  }
  return {source, target};
}

/// Rows stay in the file's order, so the table has a time axis only if that is the order of time.
/// A label among times that is none, such as "Total", is rejected.
std::optional<TimeAxis> axis_of(const Context& context, const NamedCsv& csv,
                                std::span<const TimeLabel> labels, const TimeOptions& options,
                                std::vector<std::string>& warnings) {
  const Input& input = csv.input();
  const auto notation =
      guess_notation(input, labels, true, options, warnings, csv.csv().dialect().decimal_mark);
  if (!notation) return std::nullopt;
  const TimeAxis axis{times_of_lines(context, input, *notation, labels, true, warnings),
                      notation->is_clock()};
  const bool rises =
      std::ranges::adjacent_find(axis.times, std::greater_equal()) == axis.times.end();
  return rises ? std::optional(axis) : std::nullopt;
}

DemandFile read_wide(const Context& context, const NamedCsv& csv,
                     std::optional<std::size_t> named_time, const TimeOptions& options) {
  const Input& input = csv.input();
  const char* header = csv.csv().first_record().data();
  if (!named_time && !has_arrow(csv.names().front())) named_time = 0;
  std::optional<TimeFields> time;
  if (named_time) time = time_fields_at(csv.csv(), *named_time);
  DemandFile file{.format = "wide CSV"};
  LabelIndex zones;
  std::vector<std::size_t> columns;
  std::vector<std::string> others;
  std::vector<std::string> repeats;
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (std::size_t column = 0; column < csv.names().size(); ++column) {
    const std::string& name = csv.names()[column];
    if (name.empty() || (time && (column == time->date || column == time->time_of_day))) continue;
    if (has_arrow(name)) {
      const auto [source, target] = ends_of(input, header, name);
      file.demand.pairs.push_back({zones.add(source), zones.add(target)});
      columns.push_back(column);
      if (!seen.emplace(source, target).second) repeats.push_back(name);
    } else {
      others.push_back(name);
    }
  }
  if (!others.empty()) {
    file.warnings.push_back(fmt::format("{}: columns that are not named as A->B are no demand: {}",
                                        input.name(), excerpts(others)));
  }
  if (!repeats.empty()) {
    file.warnings.push_back(fmt::format("{}: columns that repeat a pair are added up: {}",
                                        input.name(), excerpts(repeats)));
  }
  file.demand.zones = zones.labels();
  file.zone_lines.assign(zones.size(), {input.line_of(header)});

  const std::vector<CsvChunk> chunks = csv.csv().chunks(true);
  DenseMatrix<double> cells{chunks.back().first_record + chunks.back().records,
                            std::ssize(columns)};
  require_memory(input.name() + ": holding this demand", 8 * cells.rows * cells.columns,
                 host_budget(context));
  cells.values.resize(cells.rows * cells.columns);
  Table& table = file.demand.table;
  table.row_labels.resize(time ? cells.rows : 0);
  std::vector<TimeLabel> spellings(table.row_labels.size());
  read_pieces(context, std::ssize(chunks), [&](std::int64_t chunk) {
    std::int64_t row = chunks[chunk].first_record;
    csv.for_each_line(chunks[chunk], [&](const NamedCsv::Line& line) {
      if (time) {
        spellings[row] = time->label([&](std::size_t at) { return line.field(at); });
        table.row_labels[row] = TimeLabel(line.id(time->date), spellings[row].time_of_day).joined();
      }
      for (std::int64_t pair = 0; pair < cells.columns; ++pair) {
        cells(row, pair) = line.number_or_hole(columns[pair]);
        if (cells(row, pair) < 0) reject_negative_demand(input, line.place(), cells(row, pair));
      }
      ++row;
    });
  });
  table.values = std::move(cells);
  table.time = axis_of(context, csv, spellings, options, file.warnings);
  return file;
}

/// Whether most of the columns are named as some row is.
bool is_matrix(const NamedCsv& csv) {
  LabelIndex rows;
  for (const std::string_view label : csv.csv().sample(0)) rows.add(label);
  const auto shared = std::count_if(csv.names().begin() + 1, csv.names().end(),
                                    [&](const std::string& name) { return rows.find(name); });
  return 2 * shared > std::min<std::int64_t>(rows.size(), std::ssize(csv.names()) - 1);
}

DemandFile read_matrix(const Context& context, const NamedCsv& csv,
                       std::optional<Duplicates> duplicates) {
  DemandLines lines(csv.input());
  std::vector<std::int32_t> targets(csv.names().size());
  for (std::size_t column = 1; column < targets.size(); ++column) {
    targets[column] = lines.zone(csv.names()[column], csv.csv().first_record().data());
  }
  csv.for_each_line(context, [&](const NamedCsv::Line& line) {
    const std::int32_t source = lines.zone(line.id(0), line.place());
    for (std::size_t column = 1; column < targets.size(); ++column) {
      lines.add(0, {source, targets[column]}, line.number_or_hole(column), line.place());
    }
  });
  DemandFile file = lines.finish(duplicates);
  file.format = "CSV matrix";
  return file;
}

struct LongColumns {
  std::optional<TimeFields> time;
  std::size_t source = 0;
  std::size_t target = 0;  ///< The same as `source` if that holds "A->B".
};

std::size_t value_column(const NamedCsv& csv, const std::string& name, const LongColumns& taken) {
  auto column = named_or(csv, name, "--value",
                         csv.find({"value", "demand", "trips", "flow", "volume", "traffic"}));
  std::vector<std::size_t> rest;
  for (std::size_t at = 0; at < csv.names().size(); ++at) {
    if (names_label(csv.names()[at]) || names_time(csv.names()[at])) continue;
    const std::string other = plain_name(csv.names()[at]);
    const bool is_time = taken.time && (at == taken.time->date || at == taken.time->time_of_day);
    const bool is_taken = is_time || at == taken.source || at == taken.target;
    if (!is_taken && !is_one_of(other, {"", "end"}) && !other.ends_with("status"))
      rest.push_back(at);
  }
  if (!column && rest.size() == 1) column = rest.front();
  return csv.require(column, "value", "--value");
}

DemandFile read_long(const Context& context, const NamedCsv& csv, const LongColumns& columns,
                     std::size_t value, std::optional<Duplicates> duplicates,
                     const TimeOptions& options) {
  const Input& input = csv.input();
  DemandLines lines(input);
  LabelIndex steps;
  std::vector<TimeLabel> spellings;
  csv.for_each_line(context, [&](const NamedCsv::Line& line) {
    const char* place = line.place();
    std::int32_t step = 0;
    if (columns.time) {
      const TimeLabel label = columns.time->label([&](std::size_t at) { return line.field(at); });
      step = steps.add(TimeLabel(line.id(columns.time->date), label.time_of_day).joined());
      if (step == std::ssize(spellings)) spellings.push_back(label);
    }
    const auto [source, target] = columns.source == columns.target
                                      ? ends_of(input, place, line.id(columns.source))
                                      : std::pair(line.id(columns.source), line.id(columns.target));
    lines.add(step, {lines.zone(source, place), lines.zone(target, place)},
              line.number_or_hole(value), place);
  });

  // Steps that are no times, such as "morning peak", keep the order in which they came.
  Reading reading;
  std::vector<std::int64_t> rows(std::max(1, steps.size()));
  if (const auto notation = guess_notation(input, spellings, true, options, reading.warnings,
                                           csv.csv().dialect().decimal_mark)) {
    std::vector<double> times = parse_times(context, input, *notation, spellings);
    lines.part_repeated_hours(*notation, spellings, times, reading.warnings);
    rows = arrange_rows(input, {times, [&](std::size_t at) { return spellings[at]; }, *notation, 1},
                        reading);
  } else {
    std::iota(rows.begin(), rows.end(), 0);
    reading.table.row_labels = steps.labels();
  }
  DemandFile file = lines.finish(std::move(reading.table), rows, duplicates);
  file.warnings.insert(file.warnings.begin(), reading.warnings.begin(), reading.warnings.end());
  file.format = "long CSV";
  file.value_column = csv.names()[value];
  return file;
}

std::optional<std::size_t> column_of_pairs(const NamedCsv& csv) {
  for (std::size_t column = 0; column < csv.names().size(); ++column) {
    const auto& sample = csv.csv().sample(column);
    if (!sample.empty() && has_arrow(sample.front())) return column;
  }
  return std::nullopt;
}

bool names_columns(const ColumnNames& columns) {
  return !(columns.source + columns.target + columns.value).empty();
}

DemandFile read_csv_demand(const Context& context, const NamedCsv& csv, const ColumnNames& columns,
                           std::optional<Duplicates> duplicates) {
  const auto time = named_or(csv, columns.time, "--time", csv.find(names_time));
  auto source = named_or(csv, columns.source, "--source", csv.find(names_source));
  auto target = named_or(csv, columns.target, "--target", csv.find(names_target));
  if ((!source || !target) && csv.find(has_arrow)) {
    require_option(
        !names_columns(columns) && !duplicates,
        csv.input().name() +
            ": has a column for each pair; leave out --source, --target, --value and --duplicates");
    return read_wide(context, csv, time, columns.times);
  }
  if ((!source || !target) && !names_columns(columns) && columns.time.empty() && is_matrix(csv)) {
    return read_matrix(context, csv, duplicates);
  }
  if (!source && !target) source = target = column_of_pairs(csv);
  const LongColumns found{time ? std::optional(time_fields_at(csv.csv(), *time)) : std::nullopt,
                          csv.require(source, "source", "--source"),
                          csv.require(target, "target", "--target")};
  return read_long(context, csv, found, value_column(csv, columns.value, found), duplicates,
                   columns.times);
}

DemandFile read_any_demand(const Context& context, const Input& input, const ColumnNames& columns,
                           std::optional<Duplicates> duplicates, const CsvOptions& spelling) {
  if (looks_like_tntp(input.bytes())) {
    require_option(
        !names_columns(columns) && columns.time.empty(),
        input.name() +
            ": is TNTP, which has no columns; leave out --time, --source, --target and --value");
    return read_tntp_demand(context, input, duplicates);
  }
  const NamedCsv csv(context, input, spelling, "[time,]source,target,value or time,A->B,B->A");
  DemandFile file = read_csv_demand(context, csv, columns, duplicates);
  csv.csv().add_warnings(file.warnings);
  return file;
}

}  // namespace

DemandFile read_demand(const Context& context, const std::string& path, const ColumnNames& columns,
                       std::optional<Duplicates> duplicates, const CsvOptions& spelling) {
  const auto read_totem = [&](const Export& matrices) {
    DemandFile file =
        read_any_demand(context, matrices.csv, columns, duplicates, matrices.spelling);
    file.format = matrices.format;
    file.warnings.insert(file.warnings.end(), matrices.warnings.begin(), matrices.warnings.end());
    return file;
  };
  if (is_folder(path)) return read_totem(convert_totem_folder(context, path));
  const Input input(context, path);
  if (is_totem_matrix(context, input)) return read_totem(convert_totem_matrix(context, input));
  return read_any_demand(context, input, columns, duplicates, spelling);
}

}  // namespace gapless
