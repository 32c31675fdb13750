#include "mapping_io/value_files.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/column_names.hpp"
#include "io/named_csv.hpp"
#include "table/numbers.hpp"

namespace gapless {
namespace {

/// Up to here a float64 holds every whole number.
constexpr double exact_limit = 0x1p53;

/// The column "id"; else the first, unless that is plainly something else.
std::size_t find_ids(const NamedCsv& file) {
  if (const auto named = file.find({"id"})) return *named;
  const std::string& first = file.names().front();
  return first.empty() || names_value(first) ? file.find(names_label).value_or(0) : 0;
}

class ValueReader {
 public:
  ValueReader(const Context& context, const MapOptions& options)
      : context_(context), options_(options) {}

  void read(const std::string& path) {
    const NamedCsv file(context_, Input(context_, path), options_.csv, "id,value");
    file.csv().add_warnings(values_.warnings);
    const std::size_t id_column = find_ids(file);
    const std::vector<std::size_t> columns = match_columns(file, value_columns(file, id_column));
    inputs_.emplace_back(values_.ids.size(), file.input());
    file.for_each_line(context_, [&](const NamedCsv::Line& line) {
      add_id(line, line.id(id_column));
      for (std::size_t vector = 0; vector < columns.size(); ++vector) {
        add_value(file, line, columns[vector], vector);
      }
    });
  }

  SourceValues take() { return std::move(values_); }

 private:
  [[nodiscard]] std::vector<std::size_t> value_columns(const NamedCsv& file,
                                                       std::size_t id_column) const {
    const auto reject = [&](const std::string& cause) {
      file.input().reject(file.csv().first_record().data(), cause);
    };
    const std::vector<std::string>& names = file.names();
    std::vector<std::size_t> columns;
    columns.reserve(names.size());
    for (const std::string& name : options_.columns) columns.push_back(file.named(name, "--value"));
    for (std::size_t column = 0; column < names.size() && options_.columns.empty(); ++column) {
      // A column without a name is a row number from pandas or R, or a delimiter too many.
      if (column == id_column || names[column].empty() || names_remark(names[column])) continue;
      columns.push_back(column);
    }
    if (columns.empty()) reject("has no column of values; start the file with the header id,value");
    const bool is_data = file.parser().parse(names[columns[0]]).has_value();
    if (is_data && !names[id_column].empty() && !names_label(names[id_column])) {
      reject("looks like values, and not like a header; start the file with one such as id,value");
    }
    LabelIndex seen;
    for (const std::size_t column : columns) {
      if (seen.find(names[column])) {
        reject(fmt::format("has the column {} twice; rename one", excerpt(names[column])));
      }
      seen.add(names[column]);
    }
    return columns;
  }

  /// Puts them in the order of the first file's. A single column may have any name.
  std::vector<std::size_t> match_columns(const NamedCsv& file,
                                         const std::vector<std::size_t>& own) {
    std::vector<std::string> names;
    names.reserve(own.size());
    for (const std::size_t column : own)
      names.push_back(own.size() > 1 ? file.names()[column] : "value");
    if (inputs_.empty()) {
      values_.columns = names;
      values_.reals.resize(names.size());
      values_.integers.resize(names.size());
    }
    if (!std::ranges::is_permutation(names, values_.columns)) {
      file.input().reject(
          file.csv().first_record().data(),
          fmt::format("has the value columns {}, but {} has {}; make them the same, "
                      "or pick shared ones with --value",
                      excerpts(names), inputs_[0].second.name(), excerpts(values_.columns)));
    }
    std::vector<std::size_t> columns;
    columns.reserve(own.size());
    for (const std::string& name : values_.columns) {
      columns.push_back(own[std::ranges::find(names, name) - names.begin()]);
    }
    return columns;
  }

  void add_id(const NamedCsv::Line& line, std::string_view id) {
    const std::int32_t source = values_.ids.add(id);
    if (source == std::ssize(places_)) return places_.push_back(line.place());
    auto first = inputs_.rbegin();
    while (first->first > source) ++first;
    line.reject(fmt::format("the id {} is also at {}; give each source one line, and its own id",
                            excerpt(id), first->second.locate(places_[source])));
  }

  void add_value(const NamedCsv& file, const NamedCsv::Line& line, std::size_t column,
                 std::size_t vector) {
    if (options_.columns.empty() && values_.columns.size() > 1 && places_.size() == 1) {
      reject_text_column(file, line, column);
    }
    const double value = line.number_or_hole(column);
    values_.reals[vector].push_back(value);
    const std::string_view text = line.field(column);
    const bool is_long = std::abs(value) >= exact_limit;
    const std::string digits =
        is_long ? plain_number(text, file.csv().dialect().decimal_mark).value_or("") : "";
    if (is_long && values_.first_too_long.empty() &&
        digits.find_first_of(".eE") == std::string_view::npos) {
      values_.first_too_long = file.input().locate(line.place());
    }
    std::int64_t whole = integer_hole;
    if (is_long) {
      whole = parse_integer(digits).value_or(integer_hole);
    } else if (value == std::trunc(value)) {
      whole = static_cast<std::int64_t>(value);
    }
    const bool is_whole = whole != integer_hole || std::isnan(value);
    const bool fits = options_.precision == MapPrecision::int64
                          ? is_whole
                          : options_.precision != MapPrecision::float32 ||
                                !(std::abs(value) > std::numeric_limits<float>::max());
    if (!fits) {
      line.reject(fmt::format("{} does not fit the type that --precision names; use float64",
                              excerpt(text)));
    }
    if (!is_whole) values_.integers.clear();
    if (!values_.integers.empty()) values_.integers[vector].push_back(whole);
  }

  static void reject_text_column(const NamedCsv& file, const NamedCsv::Line& line,
                                 std::size_t column) {
    const std::string_view text = line.field(column);
    if (file.parser().parse(text) || resembles_number(text)) return;
    line.reject(
        fmt::format("column {} holds text, such as {}; name the columns of values with --value",
                    excerpt(file.names()[column]), excerpt(text)));
  }

  const Context& context_;
  const MapOptions& options_;
  SourceValues values_;
  std::vector<std::pair<std::int32_t, Input>> inputs_;  ///< Each with its first source.
  std::vector<const char*> places_;
};

}  // namespace

SourceValues read_values(const Context& context, const MapOptions& options,
                         const std::vector<std::string>& paths) {
  ValueReader reader(context, options);
  for (const std::string& path : paths) reader.read(path);
  return reader.take();
}

}  // namespace gapless
