#include <atomic>

#include "anomalies/ranking.hpp"
#include "anomalies/runs.hpp"
#include "anomalies/setup.hpp"
#include "core/parallel.hpp"
#include "core/require.hpp"
#include "scale/budget.hpp"
#include "survey/series.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace anomalies {
namespace {

constexpr double default_threshold = 6;
constexpr std::size_t most_settings = 30;

/// How many events the options ask for, if they do.
std::optional<double> wanted_count(const AnomalyOptions& options, const Table& table) {
  require_option(!options.top || !options.per_day, "give --top or --per-day, and not both");
  require_option(options.top.value_or(1) >= 1, "--top must be at least 1");
  if (!options.per_day) return options.top;
  require_option(*options.per_day > 0, "--per-day must be above 0");
  if (!table.time || !table.time->is_clock) {
    throw Error(ErrorKind::bad_option, "--per-day needs rows with dates and times; use --top");
  }
  // Counted by rows, so that neither a stray date nor a skipped month adds days.
  const double days =
      usual_step(*table.time) * static_cast<double>(table.time->times.size()) / 86400;
  return std::max(1.0, std::round(*options.per_day * days));
}

Judge judge_of(const Setup& setup, std::int64_t series, const Samples& samples) {
  const Factors& factors = setup.model.factors;
  return {setup.rows, setup.model.series[series],
          std::span(factors.loadings.values).subspan(series * factors.rank(), factors.rank()),
          samples};
}

/// What the columns hold, before their events are compared.
struct Findings {
  std::vector<std::vector<Event>> events;
  std::vector<std::int32_t> odd_in_row;
  double least_score;

  /// From several threads, for different columns.
  void add(std::int64_t column, const Rows& rows, const Samples& samples, const Judge& judge) {
    const std::vector<double> surprises = judge.surprises();
    std::vector<double> ticks;
    for (std::int64_t at = 0; at < samples.size(); ++at) {
      if (rows.level != LevelSource::none) ticks.push_back(rows.ticks[samples.rows[at]]);
      if (std::abs(surprises[at]) > odd_surprise) ++std::atomic_ref(odd_in_row[samples.rows[at]]);
    }
    for (const Run& run : runs_of(surprises, ticks, judge.memory())) {
      if (run.score < least_score) continue;
      events[column].push_back({column, samples.rows[run.first], samples.rows[run.last],
                                samples.rows[run.peak], samples.values[run.peak],
                                judge.expected_at(samples.rows[run.peak]), run.score});
    }
  }
};

EventSetting setting_of(const Table& table, const Setup& setup, const Event& event) {
  const Samples samples = samples_of(table, event.column, event.column + 1).front();
  const Judge judge = judge_of(setup, setup.series_of_column[event.column], samples);
  const std::int64_t margin = std::max<std::int64_t>(48, event.last_row - event.first_row);
  const RowRange rows{std::max<std::int64_t>(event.first_row - margin, 0),
                      std::min(event.last_row + margin + 1, row_count(table.values))};
  EventSetting setting{rows.begin, judge.expected(rows)};
  for (const double expected : setting.expected) setting.noise.push_back(judge.noise_at(expected));
  return setting;
}

/// Keeps the events that are wanted, and returns the threshold.
double cut(std::vector<Event>& events, std::optional<double> count, double threshold) {
  if (!count) {
    std::erase_if(events, [&](const Event& event) { return event.score < threshold; });
    return threshold;
  }
  if (static_cast<double>(events.size()) > *count) events.resize(static_cast<std::size_t>(*count));
  return events.empty() ? threshold : events.back().score;
}

}  // namespace
}  // namespace anomalies

Anomalies find_anomalies(const Context& context, const AnomalyOptions& options,
                         const Table& table) {
  using namespace anomalies;
  const Profile profile = profile_of(context, table);
  const std::optional<double> count = wanted_count(options, table);
  const std::int64_t known = profile.all.count();
  const std::int64_t rows = row_count(table.values);
  const std::int64_t columns = column_count(table.values);
  if (rows * columns == 0 || (known == 0 && !options.model)) {
    throw Error(ErrorKind::bad_input, "the table has no known value");
  }
  std::optional<DenseMatrix<double>> normal;
  if (options.with_normal) {
    require_memory("--normal", 8 * std::min(rows * columns, std::int64_t{1} << 59),
                   host_budget(context));
    normal = all_holes<double>(rows, columns);
  }

  Setup setup = options.model ? apply_normal(context, options.model->parts(), table)
                              : learn_normal(context, table, profile);
  // Noise alone makes a weak event of one cell in thirty, which a large table has no room for.
  Findings found{std::vector<std::vector<Event>>(columns), std::vector<std::int32_t>(rows),
                 known > 10'000'000 ? odd_surprise : 0};
  for_each_column(context, "finding events", table, [&](auto column, const Samples& samples) {
    const std::int64_t series = setup.series_of_column[column];
    if (series == Cell::unseen || !setup.model.series[series].exists()) return;
    Judge judge = judge_of(setup, series, samples);
    if (!options.model) judge.learn(setup.model.series[series]);
    found.add(column, setup.rows, samples, judge);
    if (!normal) return;
    const std::vector<double> expected = judge.expected({0, rows});
    for (std::int64_t row = 0; row < rows; ++row) (*normal)(row, column) = expected[row];
  });

  NormalModel::Parts& model = setup.model;
  if (!options.model) {
    model.odd_share = usual_odd_share(profile.row_counts, found.odd_in_row);
    model.threshold = default_threshold;
  }
  std::vector<Event> events;
  for (std::vector<Event>& own : found.events) {
    std::ranges::move(std::exchange(own, {}), std::back_inserter(events));
  }
  events = ranked(std::move(events), {profile.row_counts, found.odd_in_row, model.odd_share},
                  model.time != TimeKind::none);
  model.threshold = cut(events, count, model.threshold);
  std::vector<EventSetting> settings(std::min(most_settings, events.size()));
  parallel_for(column_threads(context, table), std::ssize(settings),
               [&](std::int64_t at) { settings[at] = setting_of(table, setup, events[at]); });
  const auto parts = std::make_shared<const NormalModel::Parts>(std::move(model));
  return {.events = std::move(events),
          .settings = std::move(settings),
          .threshold = parts->threshold,
          .normal = std::move(normal),
          .model = NormalModel(parts),
          .known = known,
          .period = parts->period,
          .rank = parts->factors.rank(),
          .device = std::move(setup.device),
          .warnings = std::move(setup.warnings)};
}

}  // namespace gapless
