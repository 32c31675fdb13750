#include <fmt/core.h>

#include "core/require.hpp"
#include "gapless/anomalies.hpp"
#include "io/csv_fields.hpp"
#include "io/output.hpp"
#include "io/table_source.hpp"
#include "io/write_table.hpp"
#include "table/numbers.hpp"

namespace gapless {
namespace {

// A spreadsheet's cell holds 32,767 characters.
constexpr std::size_t longest_list = 30'000;

std::string label_of(const TableFile& file, const std::vector<std::string>& labels,
                     std::int64_t index) {
  return labels.empty() ? std::to_string(index + file.first_number()) : labels[index];
}

std::string list_of(const TableFile& file, const std::vector<std::int64_t>& columns) {
  std::string list;
  for (const std::int64_t column : columns) {
    // Each is guarded, since some spreadsheets take a semicolon for the end of a field.
    const std::string label = guarded_id(label_of(file, file.table().column_labels, column));
    if (!list.empty()) list += "; ";
    if (list.size() + label.size() > longest_list) return list + "...";
    list += label;
  }
  return list;
}

}  // namespace

void write_events(const TableFile& file, const std::vector<Event>& events, const std::string& path,
                  Outputs& outputs) {
  require_option(format_of_path(path).value_or(FileFormat::csv) == FileFormat::csv,
                 path + ": events are CSV; name a .csv file");
  protect_input(file.source().path, path);
  const Table& table = file.table();
  const FillFormat format(table.values);
  const bool is_single = std::holds_alternative<DenseMatrix<float>>(table.values);
  std::string text = "series,start,end,observed,expected,score,series_count,other_series\n";
  for (const Event& event : events) {
    append_id(text, label_of(file, table.column_labels, event.column));
    for (const std::int64_t row : {event.first_row, event.last_row}) {
      append_id(text += ',', label_of(file, table.row_labels, row));
    }
    is_single ? append_exact(text += ',', static_cast<float>(event.observed))
              : append_exact(text += ',', event.observed);
    format.append(text += ',', event.expected);
    text += fmt::format(",{:.6g},{},", event.score, 1 + event.other_columns.size());
    if (!event.other_columns.empty()) append_field(text, list_of(file, event.other_columns), ',');
    text += '\n';
  }
  Output& output = open_output(outputs, path);
  output.change_delimiter(',', delimiter_of_copy("", ',', path));
  output.write(text);
}

}  // namespace gapless
