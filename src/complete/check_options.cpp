#include "complete/check_options.hpp"

#include <cmath>
#include <string>

#include "complete/temporal_plan.hpp"
#include "core/require.hpp"

namespace gapless {
namespace {

bool is_size(const std::optional<double>& value) {
  return !value || (std::isfinite(*value) && *value >= 0);
}

std::string needs_time(const std::string& option) {
  return option +
         " needs time steps, and this table has none; give it a first column of timestamps, or "
         "pass --time or --time-axis";
}

}  // namespace

void check_level(const std::optional<double>& level) {
  require_option(!level || (*level > 0 && *level < 1),
                 "--level must lie above 0 and below 1, such as 0.9");
}

void check_options(const FillOptions& options, const Table& table) {
  require_option(options.rank.value_or(1) >= (options.offsets ? 0 : 1),
                 "--rank must be at least 1, or 0 for offsets alone");
  require_option(is_size(options.ridge) && options.ridge.value_or(0) <= 1e30,
                 "--ridge must lie between 0 and 1e30");
  require_option(options.tolerance > 0 && options.tolerance < 1,
                 "--tolerance must lie above 0 and below 1");
  require_option(std::isfinite(options.min.value_or(0)) && std::isfinite(options.max.value_or(0)),
                 "--min and --max must be finite");
  require_option(!options.min || !options.max || *options.min <= *options.max,
                 "--min must not be above --max");
  require_option(is_size(options.max_gap_steps) && is_size(options.max_gap_seconds),
                 "--max-gap must not be negative");
  require_option(is_size(options.period_steps) && is_size(options.period_seconds),
                 "--period must not be negative");
  require_option(!options.period_steps || !options.period_seconds,
                 "give the period in steps or in seconds, not in both");
  check_level(options.level);

  if (options.method == Method::interpolate || is_temporal(options.method)) {
    require_option(table.time.has_value(), needs_time("this --method"));
    require_option(!options.rank && !options.ridge,
                   "--rank and --ridge belong to --method als, not to this one");
  }
  if (options.period_steps || options.period_seconds) {
    require_option(table.time.has_value(), needs_time("--period"));
    require_option(options.period_seconds.value_or(0) == 0 || (table.time && table.time->is_clock),
                   "this table counts steps and has no clock; give --period as a number of steps");
  }
  if (options.max_gap_steps || options.max_gap_seconds) {
    require_option(table.time.has_value(), needs_time("--max-gap"));
    require_option(!options.max_gap_seconds || (table.time && table.time->is_clock),
                   "this table counts steps and has no clock; give --max-gap as a number of steps");
  }
}

}  // namespace gapless
