// InfluxDB's tables, joined into one long table that has the columns of them all. Each record
// stays on its line, so that messages can point into the file.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "io/exports.hpp"
#include "io/influx_tables.hpp"
#include "table/label_index.hpp"

namespace gapless {
namespace {

bool has_numbers(const InfluxColumn& column) {
  return is_one_of(column.type, {"double", "long", "unsignedLong"});
}

const InfluxColumn* find_column(const InfluxTable& table, std::string_view name) {
  const auto found = std::ranges::find(table.columns, name, &InfluxColumn::name);
  return found == table.columns.end() ? nullptr : &*found;
}

/// Such columns tell how the query ran, and not what was measured.
bool is_bookkeeping(std::string_view name) {
  return is_one_of(name, {"result", "table", "_start", "_stop"});
}

enum class InfluxRole { other, key, value };

/// After pivot() there is no `_value`, but a column for each field.
InfluxRole role_of(const InfluxColumn& column, bool is_pivoted) {
  if (is_bookkeeping(column.name) || is_one_of(column.name, {"", "_time"}))
    return InfluxRole::other;
  if (column.name == "_value") {
    return column.type.empty() || has_numbers(column) ? InfluxRole::value : InfluxRole::other;
  }
  if (lower_case(column.group) == "true") return InfluxRole::key;
  if (is_pivoted && has_numbers(column)) return InfluxRole::value;
  // group() takes tags out of the group key, and they still tell series apart.
  const bool is_tag = is_pivoted ? column.type == "string" && column.group.empty()
                                 : column.type == "string" || column.type.empty();
  const bool is_our_status =
      column.name.ends_with("status") && is_one_of(column.first, {"known", "filled", "unfilled"});
  return is_tag && !is_our_status ? InfluxRole::key : InfluxRole::other;
}

bool holds_series(const InfluxTable& table) {
  const bool is_pivoted = !find_column(table, "_value");
  return find_column(table, "_time") && !table.records.empty() &&
         std::ranges::any_of(table.columns, [&](const InfluxColumn& column) {
           return role_of(column, is_pivoted) == InfluxRole::value ||
                  (is_pivoted && column.name == "_time" && column.type.empty());
         });
}

class InfluxJoin {
 public:
  InfluxJoin(const Context& context, const Input& input)
      : context_(context), input_(input), file_(split_influx_tables(context, input)) {
    for (const InfluxTable& table : file_.tables) {
      if (holds_series(table)) {
        add_columns(table);
      } else if (!table.records.empty()) {
        other_tables_.push_back(table.text);
      }
    }
    if (tables_.empty()) {
      input.reject("has no records with both a _time and a number; check the query and its range");
    }
    if (const auto result = names_.find("result"); result && has_several_results()) {
      roles_[*result] = InfluxRole::key;
    }
  }

  Export convert() const {
    Export result{
        .format = "InfluxDB annotated CSV",
        .csv = {context_, input_.name(), [&](const auto& append) { write(append); }},
        .spelling = {.delimiter = file_.dialect.delimiter, .skipped_lines = 0, .has_header = true},
        .time = "_time"};
    LongFrame frame{.other_tables = other_tables_, .original = input_};
    for (std::size_t at = 0; at < columns_.size(); ++at) {
      if (roles_[at] == InfluxRole::key) result.keys.push_back(columns_[at].name);
      if (roles_[at] == InfluxRole::value) result.values.push_back(columns_[at].name);
      if (roles_[at] == InfluxRole::other && is_bookkeeping(columns_[at].name)) {
        result.ignored.push_back(columns_[at].name);
      }
    }
    frame.carried = result.ignored;
    annotate(frame);
    result.frame = std::move(frame);
    if (!other_tables_.empty()) {
      result.warnings.push_back(
          fmt::format("{}: tables without times or numbers are copied, not filled: {} of them",
                      input_.locate(other_tables_.front().data()), other_tables_.size()));
    }
    return result;
  }

 private:
  void add_columns(const InfluxTable& table) {
    constexpr std::size_t most_columns = 4096;
    tables_.push_back(&table);
    const bool is_pivoted = !find_column(table, "_value");
    std::set<std::size_t> seen;
    for (const InfluxColumn& column : table.columns) {
      const std::size_t at = names_.add(column.name);
      if (!seen.insert(at).second || at == most_columns) {
        input_.reject(table.header.data(),
                      fmt::format("column {} is there twice, or is one of more than {}; drop it",
                                  excerpt(column.name), most_columns));
      }
      if (at == columns_.size()) {
        columns_.push_back(column);
        roles_.push_back(InfluxRole::other);
      }
      roles_[at] = std::max(roles_[at], role_of(column, is_pivoted));
      // Only the name of the result stays a default; the others are written out.
      if (column.name != "result" || column.usual != columns_[at].usual) columns_[at].usual.clear();
    }
  }

  /// As yield() makes them, such as a mean and a maximum of the same series.
  [[nodiscard]] bool has_several_results() const {
    std::set<std::string_view> names;
    for (const InfluxTable* table : tables_) {
      const InfluxColumn* column = find_column(*table, "result");
      if (!column) continue;
      file_.for_each_record(context_, input_, *table, [&](std::string_view, auto fields) {
        const std::string_view name = bare(fields[column - table->columns.data()]);
        if (names.size() < 2) names.insert(name.empty() ? column->usual : name);
      });
    }
    return names.size() > 1;
  }

  template <class TextOf>
  [[nodiscard]] std::string line_of_columns(std::string line, const TextOf& text_of) const {
    for (std::size_t at = 0; at < columns_.size(); ++at) {
      if (at > 0) line += file_.dialect.delimiter;
      append_field(line, text_of(at), file_.dialect.delimiter);
    }
    return line;
  }

  void annotate(LongFrame& frame) const {
    const auto has = [&](std::string InfluxColumn::* part) {
      return std::ranges::any_of(columns_, [&](const auto& each) { return !(each.*part).empty(); });
    };
    if (!columns_.front().name.empty()) return;
    if (has(&InfluxColumn::group)) {
      const auto group = [&](std::size_t at) { return lower_case(columns_[at].group); };
      frame.annotations.push_back({line_of_columns("#group", group), "false"});
    }
    if (has(&InfluxColumn::type)) {
      // A fill between whole numbers need not be whole.
      const auto type = [&](std::size_t at) {
        return roles_[at] == InfluxRole::value ? "double" : columns_[at].type;
      };
      frame.annotations.push_back({line_of_columns("#datatype", type), "string"});
    }
    if (!frame.annotations.empty() || has(&InfluxColumn::usual)) {
      const auto usual = [&](std::size_t at) { return columns_[at].usual; };
      frame.annotations.push_back({line_of_columns("#default", usual), ""});
    }
  }

  void write(const Input::Append& append) const {
    const Dialect& dialect = file_.dialect;
    const char* reached = input_.bytes().data();
    std::string line;
    std::size_t written = 0;
    const auto replace = [&](std::string_view record) {
      for (const char letter : std::string_view(reached, record.data())) {
        if (letter == dialect.line_end.back()) append(dialect.line_end);
      }
      append(line);
      check_growth(input_, input_.bytes().size(), written += line.size());
      reached = record.data() + record.size();
    };
    line = line_of_columns("", [&](std::size_t at) { return columns_[at].name; });
    replace(tables_.front()->header);
    for (const InfluxTable* table : tables_) {
      std::vector<const InfluxColumn*> own(columns_.size());
      for (const InfluxColumn& column : table->columns) {
        own[names_.find(column.name).value_or(0)] = &column;
      }
      file_.for_each_record(context_, input_, *table, [&](std::string_view record, auto fields) {
        line.clear();
        for (std::size_t at = 0; at < own.size(); ++at) {
          if (at > 0) line += dialect.delimiter;
          if (!own[at]) continue;
          const std::string_view field = fields[own[at] - table->columns.data()];
          if (bare(field).empty() && own[at]->usual != columns_[at].usual) {
            append_field(line, own[at]->usual, dialect.delimiter);
          } else {
            line += field;
          }
        }
        replace(record);
      });
    }
    append(dialect.line_end);
  }

  const Context& context_;
  const Input& input_;
  InfluxFile file_;
  std::vector<const InfluxTable*> tables_;
  std::vector<std::string_view> other_tables_;
  LabelIndex names_;
  std::vector<InfluxColumn> columns_;
  std::vector<InfluxRole> roles_;
};

}  // namespace

Export convert_influx(const Context& context, const Input& input) {
  return InfluxJoin(context, input).convert();
}

}  // namespace gapless
