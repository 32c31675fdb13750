#include "anomalies/ranking.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "core/row_range.hpp"

namespace gapless::anomalies {
namespace {

constexpr std::int64_t fewest_series = 3;

bool is_widespread(const RowCounts& counts, std::int64_t row) {
  const double usual = counts.usual_share * counts.known[row];
  const double needed = std::max(0.1 * counts.known[row], usual + 5 * std::sqrt(usual) + 2);
  return counts.odd[row] >= fewest_series && counts.odd[row] >= needed;
}

std::vector<RowRange> incidents_of(const RowCounts& counts, bool has_time) {
  std::vector<RowRange> incidents;
  std::int64_t calm_rows = 0;
  for (std::int64_t row = 0; row < std::ssize(counts.known); ++row) {
    if (!is_widespread(counts, row)) {
      calm_rows += counts.known[row] > 0 ? 1 : 0;
      continue;
    }
    if (incidents.empty() || !has_time || calm_rows > 2) incidents.push_back({row, row});
    incidents.back().end = row + 1;
    calm_rows = 0;
  }
  return incidents;
}

bool outranks(const Event& first, const Event& second) {
  return std::tie(second.score, first.first_row, first.column) <
         std::tie(first.score, second.first_row, second.column);
}

/// Leaves out the rows at either end in which little of the members' score lies.
RowRange core_of(const std::vector<Event>& members, RowRange rows) {
  std::vector<double> weights(rows.size());
  for (const Event& member : members) {
    const std::int64_t end = std::min(member.last_row + 1, rows.end);
    for (std::int64_t row = std::max(member.first_row, rows.begin); row < end; ++row) {
      weights[row - rows.begin] += member.score * member.score;
    }
  }
  const double least = std::ranges::max(weights) / 8;
  RowRange core = rows;
  while (weights[core.begin - rows.begin] < least) ++core.begin;
  while (weights[core.end - 1 - rows.begin] < least) --core.end;
  return core;
}

/// `members` come by falling score.
Event joined(const std::vector<Event>& members, RowRange rows) {
  Event event = members.front();
  event.first_row = std::min(rows.begin, event.peak_row);
  event.last_row = std::max(rows.end - 1, event.peak_row);
  event.score = 0;
  std::unordered_set<std::int64_t> seen{event.column};
  for (const Event& member : members) {
    event.score = std::hypot(event.score, member.score);
    if (seen.insert(member.column).second) event.other_columns.push_back(member.column);
  }
  return event;
}

}  // namespace

double usual_odd_share(std::span<const std::int32_t> known, std::span<const std::int32_t> odd) {
  double cells = 0;
  double odd_cells = 0;
  for (std::size_t row = 0; row < known.size(); ++row) {
    if (odd[row] > known[row] / 2) continue;
    cells += known[row];
    odd_cells += odd[row];
  }
  return odd_cells / std::max(cells, 1.0);
}

std::vector<Event> ranked(std::vector<Event> events, const RowCounts& counts, bool has_time) {
  const std::vector<RowRange> incidents = incidents_of(counts, has_time);
  std::vector<std::vector<Event>> members(incidents.size());
  std::ranges::sort(events, outranks);
  // An event that far outlasts an incident has a cause of its own.
  std::erase_if(events, [&](const Event& event) {
    const auto met = std::ranges::upper_bound(incidents, event.first_row, {}, &RowRange::end);
    if (met == incidents.end() || met->begin > event.last_row) return false;
    if (event.last_row - event.first_row > 2 * met->size() + 2) return false;
    members[met - incidents.begin()].push_back(event);
    return true;
  });
  for (std::size_t at = 0; at < incidents.size(); ++at) {
    if (std::ssize(members[at]) >= fewest_series) {
      events.push_back(joined(members[at], core_of(members[at], incidents[at])));
    } else {
      events.insert(events.end(), members[at].begin(), members[at].end());
    }
  }
  std::ranges::sort(events, outranks);
  return events;
}

}  // namespace gapless::anomalies
