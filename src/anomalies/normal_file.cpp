#include <algorithm>
#include <array>

#include "anomalies/normal.hpp"
#include "io/output.hpp"
#include "store/entries.hpp"

namespace gapless {
namespace {

using anomalies::SeriesNormal;

constexpr ArchiveKind normal_archive{
    "GAPLNORM", "model of what is normal", "give a file that `gapless anomalies --save` wrote",
    "copy it again, or make it anew with `gapless anomalies --save`"};

struct SeriesEntry {
  const char* name;
  double SeriesNormal::* member;
  bool is_size = false;
  bool is_optional = false;  ///< 0 in a file without it.
};

constexpr auto series_entries = std::to_array<SeriesEntry>({
    {"series.centres", &SeriesNormal::centre},
    {"series.lowest", &SeriesNormal::lowest},
    {"series.spreads", &SeriesNormal::spread, true},
    {"series.noises", &SeriesNormal::noise, true},
    {"series.noise_growths", &SeriesNormal::noise_growth, true},
    {"series.noise_memories", &SeriesNormal::noise_memory, true, true},
    {"levels.homes", &SeriesNormal::level_home, false, true},
    {"levels.reaches", &SeriesNormal::level_reach, true},
    {"levels.paces", &SeriesNormal::level_pace, true},
    {"levels.spreads", &SeriesNormal::level_spread, true},
    {"levels.last", &SeriesNormal::last_level},
});

constexpr const char* outages_entry = "series.zero_is_outage";

std::vector<SeriesNormal> read_series(Entries& entries, int columns, std::int64_t period) {
  std::vector<SeriesNormal> series;
  for (const auto& [name, member, is_size, is_optional] : series_entries) {
    if (is_optional && !entries.has_array(name)) continue;
    const std::vector<double> values = entries.array(name, columns);
    series.resize(columns);
    for (int column = 0; column < columns; ++column) {
      entries.require(!is_size || values[column] >= 0, name);
      series[column].*member = values[column];
    }
  }
  if (entries.has_array(outages_entry)) {
    const std::vector<double> flags = entries.array(outages_entry, columns);
    for (int column = 0; column < columns; ++column)
      series[column].zero_is_outage = flags[column] == 1;
  }
  const std::vector<double> has_habit = entries.array("habits.present", columns);
  const std::vector<double> habits =
      entries.array("habits", period * std::ranges::count(has_habit, 1.0));
  auto next = habits.begin();
  for (int column = 0; column < columns; ++column) {
    if (has_habit[column] != 1) continue;
    series[column].habit.assign(next, next + period);
    next += period;
  }
  return series;
}

anomalies::Factors read_factors(Entries& entries, std::int64_t columns) {
  const int rank = entries.count("factors.rank");
  const std::vector<double> loadings = entries.array("factors.loadings", columns * rank);
  return {{columns, rank, {loadings.begin(), loadings.end()}},
          entries.array("factors.ridges", rank),
          entries.array("factors.reaches", rank),
          entries.array("factors.jolts", rank),
          entries.size("factors.kink")};
}

}  // namespace

void save_model(const NormalModel& model, const std::string& path, Outputs& outputs) {
  const NormalModel::Parts& parts = model.parts();
  const anomalies::Factors& factors = parts.factors;
  Archive archive{.words = {{"time", std::string(spelled(parts.time, time_spellings))}},
                  .numbers = {{"columns", parts.series.size()},
                              {"grid.origin", parts.origin},
                              {"grid.step", parts.step},
                              {"grid.last", parts.last_tick},
                              {"grid.period", parts.period},
                              {"factors.rank", factors.rank()},
                              {"factors.kink", factors.kink},
                              {"odd_share", parts.odd_share},
                              {"threshold", parts.threshold}}};
  if (!parts.labels.empty()) archive.texts["columns.labels"] = parts.labels;
  archive.arrays["factors.loadings"].assign(factors.loadings.values.begin(),
                                            factors.loadings.values.end());
  archive.arrays["factors.ridges"] = factors.ridges;
  archive.arrays["factors.reaches"] = factors.reaches;
  archive.arrays["factors.jolts"] = factors.jolts;
  std::vector<double>& habits = archive.arrays["habits"];
  for (const SeriesNormal& series : parts.series) {
    for (const SeriesEntry& entry : series_entries)
      archive.arrays[entry.name].push_back(series.*entry.member);
    archive.arrays["habits.present"].push_back(series.habit.empty() ? 0 : 1);
    archive.arrays[outages_entry].push_back(series.zero_is_outage ? 1 : 0);
    // A daily habit is repeated to fill a week.
    for (std::int64_t place = 0; !series.habit.empty() && place < parts.period; ++place)
      habits.push_back(series.habit[place % std::ssize(series.habit)]);
  }
  Output& output = open_output(outputs, path);
  write_archive(normal_archive, archive, [&](std::string_view bytes) { output.write(bytes); });
}

NormalModel load_normal_model(const Context& context, const std::string& path) {
  Entries entries(context, path, normal_archive);
  const int columns = entries.count("columns");
  const int period = entries.count("grid.period");
  return NormalModel(std::make_shared<const NormalModel::Parts>(
      NormalModel::Parts{.time = entries.choice("time", time_spellings),
                         .origin = entries.number_or("grid.origin", 0),
                         .step = entries.size("grid.step"),
                         .last_tick = entries.number_or("grid.last", 0),
                         .period = period,
                         .labels = entries.texts_or_none("columns.labels", columns),
                         .series = read_series(entries, columns, period),
                         .factors = read_factors(entries, columns),
                         .odd_share = entries.size("odd_share"),
                         .threshold = entries.size("threshold")}));
}

}  // namespace gapless
