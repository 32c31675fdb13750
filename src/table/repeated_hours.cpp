#include "table/repeated_hours.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <tuple>

#include "core/cells.hpp"

namespace gapless {
namespace {

constexpr double one_hour = 3600;

/// Calls `visit` for each run of neighbours that `belong_together`.
template <class T, class Test, class Visit>
void for_each_run(std::span<T> items, const Test& belong_together, const Visit& visit) {
  for (std::size_t begin = 0, end = 1; begin < items.size(); begin = end++) {
    while (end < items.size() && belong_together(items[end - 1], items[end])) ++end;
    visit(items.subspan(begin, end - begin));
  }
}

}  // namespace

bool is_night_of_clock_changes(double wall_time) {
  namespace chrono = std::chrono;
  // From 23:00 on Saturday; the first Sunday was the fourth day of 1970.
  const std::int64_t hours = static_cast<std::int64_t>(wall_time) / 3600 + 1;
  const std::int64_t of_week = hours % 168 - 72;
  if (of_week < 0 || of_week > 4) return false;
  const auto month = static_cast<unsigned>(
      chrono::year_month_day(chrono::sys_days(chrono::days(hours / 24))).month());
  return month == 3 || month == 4 || (month >= 9 && month <= 11);
}

void RepeatedHours::follow(std::int32_t series, double time) {
  if (series >= std::ssize(last_of_series_)) last_of_series_.resize(series + 1, hole<>);
  rises_ += time > last_of_series_[series];
  falls_ += time < last_of_series_[series];
  last_of_series_[series] = time;
  earliest_ = std::min(earliest_, time);
  latest_ = std::max(latest_, time);
  const Line line{lines_++, time};
  if (zone_ == nullptr) {
    if (!is_night_of_clock_changes(time)) return;
    entries_.push_back({(std::floor(time / one_hour) + 1) * one_hour, one_hour, series, line});
    return;
  }
  const TimeZone::Era* last = &zone_->eras().back();
  if (era_ == nullptr || time < era_->begin || (era_ != last && time >= era_[1].begin)) {
    era_ = &zone_->era_at(time);
  }
  if (era_ == last) return;
  const double length = era_->offset - era_[1].offset;
  if (time >= era_[1].begin - length) entries_.push_back({era_[1].begin, length, series, line});
}

/// True if the series steps back, once. Otherwise a time that it has twice is one of each pass.
bool RepeatedHours::settle_series(std::span<Entry> own) {
  const auto by_time = [](const Entry& entry) { return entry.line.time; };
  const auto back = std::ranges::is_sorted_until(own, {}, by_time);
  if (back != own.end() && std::ranges::is_sorted(back, own.end(), {}, by_time)) {
    for (auto at = own.begin(); at != own.end(); ++at) {
      at->pass = at < back ? Pass::first : Pass::second;
    }
    return true;
  }
  std::ranges::stable_sort(own, {}, by_time);
  // Polls once an hour differ only by their jitter.
  const double jitter = own.size() == 2 ? 60 : 0;
  for_each_run(
      own, [&](const Entry& a, const Entry& b) { return b.line.time - a.line.time <= jitter; },
      [](std::span<Entry> twins) {
        for (std::size_t at = 0; twins.size() > 1 && at < twins.size(); ++at) {
          twins[at].pass = 2 * at < twins.size() ? Pass::first : Pass::second;
        }
      });
  return false;
}

/// A series that shows only one pass follows the lines around it, where the file is sorted by time.
void RepeatedHours::settle_by_neighbours(std::span<Entry> run, Finding& found) const {
  const auto is_settled = [](const Entry& entry) { return entry.pass != Pass::unknown; };
  for (auto begin = run.begin(); begin != run.end();) {
    begin = std::find_if_not(begin, run.end(), is_settled);
    const auto end = std::find_if(begin, run.end(), is_settled);
    const Entry* before = begin == run.begin() ? nullptr : &begin[-1];
    const Entry* after = end == run.end() ? nullptr : &*end;
    for (; begin != end; ++begin) {
      const double time = begin->line.time;
      const bool follows_second = before != nullptr && before->pass == Pass::second;
      const bool precedes_first = after != nullptr && after->pass == Pass::first;
      // A file that begins or ends within the hour holds only the pass that joins the rest.
      const bool begins_here = after == nullptr && earliest_ >= begin->hour_end - begin->length;
      const bool ends_here = latest_ < begin->hour_end;
      const bool may_be_first = !follows_second && (before != nullptr ? time >= before->line.time
                                                                      : !begins_here || ends_here);
      const bool may_be_second = !precedes_first &&
                                 (after == nullptr || time <= after->line.time) &&
                                 (before != nullptr || !ends_here);
      begin->pass = may_be_second && !may_be_first ? Pass::second : Pass::first;
      if (may_be_first == may_be_second && !found.doubt) found.doubt = begin->line;
    }
  }
}

RepeatedHours::Finding RepeatedHours::finish() {
  Finding found;
  const bool is_ordered = std::max(rises_, falls_) >= 3 * std::min(rises_, falls_);
  const int direction = is_ordered && falls_ > rises_ ? -1 : 1;
  const auto in_file = [&](const Entry& entry) { return direction * entry.line.number; };
  std::ranges::sort(entries_, {}, [&](const Entry& entry) {
    return std::tuple(entry.hour_end, entry.series, in_file(entry));
  });
  for_each_run(
      std::span(entries_),
      [](const Entry& a, const Entry& b) {
        return a.hour_end == b.hour_end && a.series == b.series;
      },
      [&](std::span<Entry> own) {
        if (!is_ordered) {
          std::ranges::stable_sort(own, {}, [](const Entry& entry) { return entry.line.time; });
        }
        if (!settle_series(own) || zone_ != nullptr || found.doubt) return;
        const auto back = std::ranges::find(own, Pass::second, &Entry::pass);
        if (back[-1].line.time - back->line.time >= one_hour / 2 - 60) found.doubt = back->line;
      });
  if (zone_ == nullptr || entries_.empty()) return found;

  std::ranges::sort(entries_, {}, in_file);
  if (is_ordered) {
    for_each_run(
        std::span(entries_),
        [&](const Entry& a, const Entry& b) {
          return a.hour_end == b.hour_end && in_file(a) + 1 == in_file(b);
        },
        [&](std::span<Entry> run) { settle_by_neighbours(run, found); });
  } else {
    found.doubt = entries_.front().line;
  }
  for (const Entry& entry : entries_) {
    if (entry.pass != Pass::second) continue;
    found.moved.push_back({entry.line.number, entry.line.time + entry.length});
  }
  return found;
}

}  // namespace gapless
