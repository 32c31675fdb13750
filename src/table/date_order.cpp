#include "table/date_order.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace gapless {
namespace {

/// The times of a column under one order.
struct OrderTrial {
  [[nodiscard]] double span() const { return times.back() - times.front(); }

  /// Whether the times step from one day into the next as they do within a day.
  [[nodiscard]] bool runs_through_midnight() const {
    double longest_within = 0;
    double shortest_across = seconds_per_day;
    for (std::size_t at = 1; at < times.size(); ++at) {
      const double gap = times[at] - times[at - 1];
      if (std::floor(times[at] / seconds_per_day) == std::floor(times[at - 1] / seconds_per_day)) {
        longest_within = std::max(longest_within, gap);
      } else {
        shortest_across = std::min(shortest_across, gap);
      }
    }
    return shortest_across < seconds_per_day && shortest_across <= 3 * longest_within;
  }

  DateOrder order;
  std::vector<double> times;  ///< Sorted.
};

/// The orders under which the most timestamps exist, the year last before the year first.
std::vector<OrderTrial> possible_orders(std::span<const Timestamp> stamps) {
  std::vector<OrderTrial> trials;
  for (const DateOrder order :
       {DateOrder::day_month_year, DateOrder::month_day_year, DateOrder::year_month_day}) {
    OrderTrial trial{order};
    for (const Timestamp& stamp : stamps) {
      if (const auto time = stamp.wall_time(order)) trial.times.push_back(*time);
    }
    std::ranges::sort(trial.times);
    if (!trials.empty() && trial.times.size() < trials.front().times.size()) continue;
    if (!trials.empty() && trial.times.size() > trials.front().times.size()) trials.clear();
    trials.push_back(std::move(trial));
  }
  return trials;
}

}  // namespace

DateOrderFinding find_date_order(std::span<const Timestamp> stamps) {
  const auto open = std::ranges::find(stamps, DateOrder::automatic, &Timestamp::order);
  if (open == stamps.end()) return {};
  std::vector<OrderTrial> trials = possible_orders(stamps);
  DateOrderFinding found{trials.front().order};
  if (trials.front().times.empty()) return found;

  const auto find_rival = [&](const std::vector<OrderTrial>& among) {
    for (const OrderTrial& rival : among) {
      const auto witness = std::ranges::find_if(stamps, [&](const Timestamp& stamp) {
        return stamp.wall_time(found.order) != stamp.wall_time(rival.order);
      });
      if (witness == stamps.end()) continue;
      found.witness = witness - stamps.begin();
      found.other = rival.order;
      return true;
    }
    return false;
  };
  const auto keep = [&](std::string_view reason, const auto& is_likely) {
    std::vector<OrderTrial> kept;
    std::ranges::copy_if(trials, std::back_inserter(kept), is_likely);
    if (kept.empty() || kept.size() == trials.size()) return;
    found.order = kept.front().order;
    found.reason = find_rival(trials) ? reason : "";
    trials = std::move(kept);
  };
  const auto is_year_last = [](const OrderTrial& trial) {
    return trial.order != DateOrder::year_month_day;
  };

  keep("the times then run on through midnight", std::mem_fn(&OrderTrial::runs_through_midnight));
  const char separator = open->text[open->places[Timestamp::date_second].begin - 1];
  bool takes_year_last = open->names_month || separator != '-';
  if (trials.size() > 1 && !is_year_last(trials.back())) {
    // Days that are taken for years spread a month over decades.
    const double last = std::min(trials.front().span(), trials[trials.size() - 2].span());
    const double first = trials.back().span();
    if (last > 8 * first && takes_year_last) {
      // 01/01/20 and 01/01/21 may as well be a year apart.
      takes_year_last = open->names_month;
    } else if (std::max(first, last) > 8 * std::min(first, last)) {
      keep("the dates then lie close together",
           [&](const OrderTrial& trial) { return is_year_last(trial) == (last < first); });
    }
  }
  if (takes_year_last) keep("the year mostly comes last", is_year_last);
  if (takes_year_last && (separator == '.' || separator == ' ')) {
    keep("dates with dots mostly begin with the day",
         [](const OrderTrial& trial) { return trial.order == DateOrder::day_month_year; });
  }
  found.is_in_doubt = find_rival(trials);
  return found;
}

std::string_view option_value(DateOrder order) {
  if (order == DateOrder::day_month_year) return "dmy";
  return order == DateOrder::month_day_year ? "mdy" : "ymd";
}

}  // namespace gapless
