#include "io/named_csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/progress.hpp"
#include "core/require.hpp"
#include "io/column_names.hpp"

namespace gapless {
namespace {

std::optional<std::size_t> place_of(const std::vector<std::string>& names,
                                    const std::function<bool(const std::string&)>& test) {
  const auto found = std::ranges::find_if(names, test);
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

/// These would fail later, for a cause that helps nobody.
Input unless_foreign(Input input, const std::string& header) {
  const auto refuse_if = [&](bool is_it, std::string_view format) {
    if (!is_it) return;
    input.reject(fmt::format("is {}; give a CSV file with the header {}", format, header));
  };
  const std::string_view text = trim(input.bytes().substr(0, 256));
  refuse_if(text.starts_with("<?xml"), "XML");
  refuse_if(text.starts_with('{') && trim(text.substr(1)).starts_with('"'), "JSON");
  refuse_if(text.starts_with("\x93NUMPY") || text.starts_with("%%MatrixMarket"),
            "an array without labels");
  return input;
}

}  // namespace

std::string_view NamedCsv::Line::id(std::size_t column) const {
  const std::string_view text = field_text(fields_[column], scratch_[column]);
  if (text.empty()) {
    reject(fmt::format("column {} is empty; give it a name, or remove the line",
                       excerpt(file_.names()[column])));
  }
  return text;
}

double NamedCsv::Line::number_or_hole(std::size_t column) const {
  if (const auto value = file_.csv_.value_of(fields_[column], file_.parser_)) return *value;
  const std::string advice = number_advice(field(column));
  reject(fmt::format("{} in column {} is not a finite number; {}", excerpt(field(column)),
                     excerpt(file_.names()[column]),
                     advice.empty() ? "write numbers as -1234.5" : advice));
}

double NamedCsv::Line::number(std::size_t column) const {
  const double value = number_or_hole(column);
  if (std::isnan(value)) {
    reject(fmt::format("column {} has no number; give it one, or remove the line",
                       excerpt(file_.names()[column])));
  }
  return value;
}

NamedCsv::NamedCsv(const Context& context, const Input& input, const CsvOptions& options,
                   std::string header)
    : csv_(context, unless_foreign(input, header), options),
      header_(std::move(header)),
      parser_(csv_.parser({})) {
  require_option(options.has_header != false, input.name() + ": needs the header " + header_);
  csv_.skip_empty_rows();
}

std::optional<std::size_t> NamedCsv::find(Names names) const {
  for (const std::string_view name : names) {
    const auto is_it = [&](const std::string& each) { return plain_name(each) == name; };
    if (const auto column = place_of(csv_.names(), is_it)) return column;
  }
  return std::nullopt;
}

std::optional<std::size_t> NamedCsv::find(bool (*test)(std::string_view)) const {
  return place_of(names(), test);
}

std::size_t NamedCsv::named(const std::string& name, std::string_view option) const {
  const bool is_exact = std::ranges::count(names(), name) > 0;
  const auto column = place_of(names(), [&](const std::string& each) {
    return is_exact ? each == name : lower_case(each) == lower_case(name);
  });
  if (column) return *column;
  throw Error(ErrorKind::bad_option,
              fmt::format("{}: {} names column {}, but the columns are {}", input().name(), option,
                          excerpt(name), excerpts(names())));
}

std::size_t NamedCsv::require(std::optional<std::size_t> column, std::string_view role,
                              std::string_view option) const {
  if (column) return *column;
  input().reject(csv_.first_record().data(),
                 fmt::format("has no column {} among {}; {}start the file with the header {}{}{}",
                             excerpt(role), excerpts(names()),
                             names().size() == 1 ? "check the --delimiter, and " : "", header_,
                             option.empty() ? "" : ", or name the column with ", option));
}

void NamedCsv::for_each_line(const Context& context, const Visit& visit) const {
  const std::vector<CsvChunk> chunks = csv_.chunks(true);
  for (std::size_t done = 0; done < chunks.size(); ++done) {
    for_each_line(chunks[done], visit);
    report_progress(context, "reading", static_cast<double>(done + 1) / std::ssize(chunks));
  }
}

void NamedCsv::for_each_line(const CsvChunk& chunk, const Visit& visit) const {
  Line line(*this);
  csv_.for_each_record(chunk, [&](std::int64_t /*number*/, std::string_view record) {
    csv_.split(record, line.fields_);
    visit(line);
  });
}

}  // namespace gapless
