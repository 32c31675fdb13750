// A mapping from file to file, with ids in place of positions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gapless/files.hpp"
#include "gapless/mapping.hpp"

namespace gapless {

enum class MapPrecision {
  automatic,  ///< int64 if that is exact: all numbers are whole and fit, and there is no mean.
  float32,
  float64,
  int64,
};

struct MapPaths {
  std::vector<std::string> values;
  std::string rules;
  std::string output;
  std::string report;  ///< Empty for none.
};

struct MapOptions {
  Operator op = Operator::sum;       ///< Of targets whose rules name none.
  std::vector<std::string> columns;  ///< Those that hold values. Empty: all but the ids.
  MapPrecision precision = MapPrecision::automatic;
  bool allows_unknown = false;  ///< A source without a value is then a hole, and no error.
  bool is_racy = false;
  CsvOptions csv;  ///< Of the values. Its encoding and decimal mark hold for the rules too.
};

struct MapSummary {
  std::int64_t sources = 0;
  std::int64_t vectors = 0;
  std::int64_t rules = 0;
  std::int64_t targets = 0;
  std::int64_t levels = 0;
  std::int64_t unused_sources = 0;
  std::int64_t unknown_rules = 0;
  std::int64_t holes = 0;  ///< Among the values that rules use.
  std::int64_t empty_results = 0;
  MapPrecision precision = MapPrecision::automatic;  ///< The one that was used.
  std::string device;
  std::vector<std::string> warnings;
};

MapSummary map_files(const Context& context, const MapOptions& options, const MapPaths& paths,
                     Outputs& outputs);

namespace words {
/// What `--op` calls it.
std::string_view name(Operator op);
}  // namespace words

}  // namespace gapless
