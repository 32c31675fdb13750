#include "complete/check_options.hpp"

#include <cmath>
#include <string>

#include "complete/any_solver.hpp"
#include "complete/temporal_plan.hpp"
#include "core/require.hpp"

namespace gapless {
namespace {

bool is_size(const std::optional<double>& value) {
  return !value || (std::isfinite(*value) && *value >= 0);
}

bool is_from_one_to(const std::optional<int>& count, int most) {
  return !count || (*count >= 1 && *count <= most);
}

std::string needs_time(const std::string& option) {
  return option +
         " needs time steps, and this table has none; give it a first column of timestamps, or "
         "pass --time or --time-axis";
}

void check_solver(const FillOptions& options) {
  const Method method = options.method;
  require_option(options.rank.value_or(1) >= (options.offsets && has_offsets(method) ? 0 : 1),
                 has_offsets(method)
                     ? "--rank must be at least 1, or 0 for offsets alone"
                     : "--rank must be at least 1, as this --method has no offsets");
  require_option(options.max_rank >= 1, "the highest rank to search must be at least 1");
  require_option(!options.ridge || has_ridge(method),
                 "--ridge does not apply to lmafit and svt, which have no penalty; limit --rank");
  require_option(
      options.solver_step == SolverStep::automatic || !is_low_rank(method) || method == Method::als,
      "--als-step belongs to --method als, not to this one");
  require_option(!options.batch || method == Method::lsh_sgd,
                 "--batch belongs to --method lsh-sgd");
  require_option(!options.epochs || method == Method::lsh_sgd || method == Method::sgd,
                 "--epochs belongs to --method sgd and lsh-sgd");
  require_option(method != Method::lsh_sgd || options.precision != Precision::float64,
                 "--method lsh-sgd computes in float32; leave out --precision");
  require_option(is_from_one_to(options.batch, 1024), "--batch must lie between 1 and 1024");
  require_option(options.epochs.value_or(1) >= 1, "--epochs must be at least 1");
}

void check_parts(const FillOptions& options) {
  require_option(is_from_one_to(options.parts, most_parts),
                 "--parts must lie between 1 and " + std::to_string(most_parts));
  require_option(is_from_one_to(options.hashes, 64), "--hashes must lie between 1 and 64");
  const Partition partition = options.partition.value_or(Partition::hash);
  const bool has_parts = options.parts || options.partition || options.method == Method::lsh_sgd;
  require_option(!options.hashes || has_parts,
                 "--hashes needs parts to make; add --parts, or use --method lsh-sgd");
  require_option(!options.hashes || partition == Partition::hash || partition == Partition::even,
                 "--hashes belongs to --partition hash and even, not to this one");
}

}  // namespace

void check_level(const std::optional<double>& level) {
  require_option(!level || (*level > 0 && *level < 1),
                 "--level must lie above 0 and below 1, such as 0.9");
}

void check_options(const FillOptions& options, const Table& table) {
  check_solver(options);
  check_parts(options);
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
                   "--rank and --ridge belong to --method als and the other low-rank methods, not "
                   "to this one");
    require_option(!names_low_rank_setting(options),
                   "--parts and --partition belong to the low-rank methods, such as als; this "
                   "--method takes series alone or groups them by itself");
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
