// The tables of InfluxDB's annotated CSV. Each run of them has annotations and a header of its own.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gapless/context.hpp"
#include "io/csv_syntax.hpp"
#include "io/input.hpp"

namespace gapless {

struct InfluxColumn {
  std::string name;
  // What the annotations say; empty without them.
  std::string group;
  std::string type;
  std::string usual;  ///< Stands for an empty field.
  std::string first;  ///< Its field in the first record.
};

struct InfluxTable {
  std::vector<InfluxColumn> columns;
  std::string_view text;     ///< From its first annotation to its last record.
  std::string_view header;   ///< Within `text`.
  std::string_view records;  ///< Within `text`.
};

struct InfluxFile {
  Dialect dialect;
  std::vector<InfluxTable> tables;

  /// Calls `visit(record, fields)` with one field for each column, or rejects the record.
  void for_each_record(
      const Context& context, const Input& input, const InfluxTable& table,
      const std::function<void(std::string_view, std::span<const std::string_view>)>& visit) const;
};

/// Rejects a file that holds a table of errors.
InfluxFile split_influx_tables(const Context& context, const Input& input);

}  // namespace gapless
