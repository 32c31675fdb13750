// What monitoring systems export. Each kind is turned into one plain CSV table, so that every
// option and check of the CSV readers serves it too.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gapless/files.hpp"
#include "io/input.hpp"
#include "io/long_frame.hpp"

namespace gapless {

struct Export {
  /// `options`, with this table's roles for the columns that they leave open.
  [[nodiscard]] ReadOptions complete(ReadOptions options) const;

  std::string format;  ///< Such as "Prometheus JSON".
  Input csv;
  CsvOptions spelling = {
      .delimiter = ',', .decimal_mark = '.', .skipped_lines = 0, .has_header = true};
  // The names of its columns.
  std::string time = "time";
  std::vector<std::string> keys;
  std::vector<std::string> values;
  std::vector<std::string> ignored;

  std::vector<std::string> warnings;
  std::optional<LongFrame> frame;  ///< Only of an export that is CSV itself.
};

/// Nothing if `input` is no export. XML or JSON of another kind is refused.
std::optional<Export> convert_export(const Context& context, const Input& input);

/// Names and defaults are written out on each line, so a small file could make a vast table.
void check_growth(const Input& input, std::size_t source_bytes, std::size_t written_bytes);

/// A message that a server left in its answer, on one line.
std::string server_text(std::string_view text);

bool looks_like_influx(std::string_view text);
Export convert_influx(const Context& context, const Input& input);
Export convert_prometheus(const Context& context, const Input& input);
Export convert_rrd_xport(const Context& context, const Input& input);

bool is_totem_matrix(const Context& context, const Input& input);
Export convert_totem_matrix(const Context& context, const Input& input);
Export convert_totem_folder(const Context& context, const std::string& path);

}  // namespace gapless
