// Which reader and writer a file gets.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "gapless/error.hpp"
#include "io/column_names.hpp"
#include "io/column_roles.hpp"
#include "io/counter_polls.hpp"
#include "io/exports.hpp"
#include "io/long_csv.hpp"
#include "io/matrix_market.hpp"
#include "io/npy.hpp"
#include "io/table_source.hpp"
#include "io/text_encoding.hpp"
#include "io/wide_csv.hpp"
#include "io/write_table.hpp"
#include "table/label_index.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

[[noreturn]] void refuse(const std::string& cause) {
  throw Error(ErrorKind::bad_option, cause);
}

Reading read_csv(const Context& context, const Input& input, const ReadOptions& options,
                 const Allowance& allowance, const std::optional<LongFrame>& frame = {}) {
  const CsvFile file(context, input, options.csv);
  const auto roles = find_roles(file, options);
  const auto* wide = std::get_if<WideRoles>(&roles);
  Reading reading = wide ? read_wide_csv(context, file, *wide, options, allowance)
                         : read_long_csv(context, file, std::get<LongRoles>(roles), options,
                                         allowance, frame.value_or(LongFrame{}));
  reading.dialect = file.dialect();
  file.describe(reading.notes);
  file.add_warnings(reading.warnings);
  for (const std::string& doubt : wide ? wide->doubts : std::get<LongRoles>(roles).doubts) {
    reading.warnings.push_back(input.name() + ": " + doubt);
  }
  return reading;
}

Reading read_export(const Context& context, const std::string& name, const Export& converted,
                    const ReadOptions& options, const Allowance& allowance) {
  Reading reading =
      read_csv(context, converted.csv, converted.complete(options), allowance, converted.frame);
  std::vector<std::string> warnings = converted.warnings;
  if (!converted.frame) {
    // These are facts of the CSV that was made from it.
    std::erase_if(reading.notes.facts, [](const auto& fact) {
      return is_one_of(fact.first,
                       {"encoding", "delimiter", "decimal_mark", "line_end", "skipped_lines"});
    });
    warnings.push_back(fmt::format("{}: {} is not a table, so it is written back as {}", name,
                                   converted.format, reading.description));
  }
  reading.warnings.insert(reading.warnings.begin(), warnings.begin(), warnings.end());
  reading.description = converted.format;
  return reading;
}

/// The contents decide the format; the ending only picks the complaint about a damaged file.
Reading read_any(const Context& context, const Input& input, const ReadOptions& options,
                 const Allowance& allowance) {
  const std::optional<FileFormat> named = format_of_path(input.name());
  const bool is_npy = input.bytes().starts_with(npy_magic);
  if (named == FileFormat::npy && !is_npy) {
    input.reject("is not a NumPy array; write it with numpy.save, or rename it");
  }
  if (is_npy || has_market_banner(input.bytes()) || named == FileFormat::matrix_market) {
    if (names_columns(options) || !options.ignored.empty()) {
      refuse(input.name() +
             ": has no named columns; --time, --key, --row, --column, --value and --ignore "
             "are for CSV");
    }
    return (is_npy ? read_npy : read_matrix_market)(context, input, options, allowance);
  }
  const Input text = decoded(context, input, stated_encoding(input.bytes(), options.csv.encoding));
  if (const auto converted = convert_export(context, text)) {
    return read_export(context, input.name(), *converted, options, allowance);
  }
  return read_csv(context, input, options, allowance);
}

/// The times that the row labels tell if they are in order, or else even steps.
TimeAxis axis_along_rows(const std::string& name, const Table& table, const TimeOptions& options) {
  const std::vector<std::string>& labels = table.row_labels;
  TimeAxis axis;
  if (auto notation = TimeNotation::guess(labels, false)) {
    const auto label_at = [&](std::size_t at) { return TimeLabel(labels[at]); };
    const auto doubt = notation->settle(labels.size(), label_at, options);
    if (doubt && doubt->is_open) refuse(name + ": " + doubt->message);
    for (const std::string_view label : labels) {
      const auto time = notation->parse(label);
      if (!time || (!axis.times.empty() && *time <= axis.times.back())) break;
      axis.times.push_back(*time);
    }
    axis.is_clock = axis.times.size() == labels.size();
  }
  if (!axis.is_clock) {
    axis.times.resize(row_count(table.values));
    std::iota(axis.times.begin(), axis.times.end(), 0.0);
  }
  return axis;
}

/// Labels are never merged or dropped on a guess, but some deserve a second look.
void warn_of_odd_labels(const std::string& name, Reading& reading) {
  const Table& table = reading.table;
  LabelIndex seen;
  for (const std::string& label : table.column_labels) {
    const std::int32_t next = seen.size();
    const std::int32_t twin = seen.add(lower_case(label));
    if (twin == next) continue;
    reading.warnings.push_back(
        fmt::format("{}: the series {} and {} look alike, and are kept apart", name,
                    excerpt(table.column_labels[twin]), excerpt(label)));
    break;
  }
  if (!table.row_labels.empty() && names_summary(table.row_labels.back())) {
    reading.warnings.push_back(
        fmt::format("{}: the last row, {}, is read as data; remove it if it sums the others", name,
                    excerpt(table.row_labels.back())));
  }
}

void hint_at_time_along_columns(const std::string& name, Reading& reading) {
  if (reading.table.time || !TimeNotation::guess(reading.table.column_labels, false)) return;
  reading.warnings.push_back(name +
                             ": the columns are named as times, but the table is read as a plain "
                             "matrix; --time-axis 1 makes them its time steps");
  reading.notes.suggest({"--time-axis", "1"});
}

}  // namespace

void protect_input(const std::string& input, const std::string& output) {
  std::error_code ignored;
  if (input != "-" && output != "-" && std::filesystem::is_regular_file(input, ignored) &&
      std::filesystem::equivalent(input, output, ignored)) {
    refuse(output + ": is an input, and would be overwritten; choose another path");
  }
}

TableFile::Source::Source(const Context& context, const std::string& given_path,
                          const ReadOptions& options, const Allowance& allowance,
                          const std::optional<Input>& opened)
    : path(given_path), encoding(options.csv.encoding) {
  if (options.step && (*options.step <= 0 || !std::isfinite(*options.step))) {
    refuse("--step must be greater than zero");
  }
  if (options.time_axis && options.time_axis != 0 && options.time_axis != 1) {
    refuse("--time-axis must be 0 for rows or 1 for columns");
  }
  std::string name = path;
  if (is_folder(path)) {
    reading = read_export(context, name, convert_totem_folder(context, path), options, allowance);
  } else {
    const Input input = opened ? *opened : Input(context, path);
    name = input.name();
    reading = read_any(context, input, options, allowance);
    input.let_go(input.bytes());
  }
  warn_of_odd_labels(name, reading);

  Table& read = reading.table;
  if (options.step && !read.time) {
    refuse(name + ": has no column of times for --step to work on; --time names one");
  }
  if (options.counter && !reading.holds_rates) {
    refuse(name + ": has no column of times for --counter to work on; --time names one");
  }
  if (!options.counter) hint_at_counters(name, reading);
  if (!options.time_axis) hint_at_time_along_columns(name, reading);
  if (options.time_axis == 1) {
    if (read.time) refuse(name + ": has a column of times; leave out --time-axis");
    Matrix values = reading.store ? hollow(read.values) : transposed(read.values);
    if (reading.store)
      std::visit([](auto& cells) { std::swap(cells.rows, cells.columns); }, values);
    Table& table = turned.emplace(Table{std::move(values), read.column_labels, read.row_labels});
    table.time = axis_along_rows(name, table, options.times);
  } else if (options.time_axis == 0 && !read.time) {
    read.time = axis_along_rows(name, read, options.times);
  }
}

TableFile::Source::Source(Table table, const std::string& name)
    : reading{.table = std::move(table), .description = "in memory"} {
  hint_at_counters(name, reading);
}

void TableFile::Source::write_filled(const Context& context, const FileFills& fills,
                                     const std::string& output, Outputs& outputs) const {
  protect_input(path, output);
  if (!reading.rewrite) {
    return write_table(context, reading.table, MergedBands(fills, {}), 0, output, outputs);
  }
  if (format_of_path(output).value_or(reading.format) == reading.format) {
    Output& file = open_output(outputs, output);
    if (reading.dialect) follow_dialect(file, output, path, *reading.dialect);
    return reading.rewrite(context, reading.table, fills, file);
  }
  // Only CSV has labels, so none can cross from one format to another.
  write_table(context, {hollow(reading.table.values)}, MergedBands(fills, reading.file_rows),
              reading.naming.first_number, output, outputs);
}

void TableFile::Source::write_cells(const Context& context, const FileFills& fills,
                                    const std::string& output, Outputs& outputs) const {
  protect_input(path, output);
  write_holes(context, reading.table, fills, reading.naming.first_number, output, outputs);
}

}  // namespace gapless
