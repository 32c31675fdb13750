// A fall is a wrap if the rise that it implies is like those around it. Any other is a restart,
// which is the safe mistake: it makes a hole, where a false wrap makes a spike.
#include "table/counter_rises.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/cells.hpp"
#include "core/order_statistics.hpp"

namespace gapless {
namespace {

/// Subtracted as integers. Negative for a fall.
double difference(const Poll& before, const Poll& after) {
  const double whole = after.count >= before.count
                           ? static_cast<double>(after.count - before.count)
                           : -static_cast<double>(before.count - after.count);
  return whole + (after.rest - before.rest);
}

/// The rises that are plausible over some time.
struct RiseRange {
  double least = 0;
  double most = 0;
};

/// The rates between polls that plainly rise.
class PlainRates {
 public:
  explicit PlainRates(const std::vector<Poll>& polls) {
    std::vector<double> spans;
    for (std::size_t at = 1; at < polls.size(); ++at) {
      const double rise = difference(polls[at - 1], polls[at]);
      spans.push_back(polls[at].time - polls[at - 1].time);
      if (rise < 0 || value_of_poll(polls[at - 1]) == 0) continue;
      times_.push_back(polls[at].time);
      rates_.push_back(rise / spans.back());
    }
    if (spans.empty()) return;
    step_ = value_of_rank(spans, (std::ssize(spans) - 1) / 2);
  }

  [[nodiscard]] bool are_known() const { return !rates_.empty(); }
  [[nodiscard]] double step() const { return step_; }

  /// Judged by the polls around, and by more of them for a longer time.
  [[nodiscard]] RiseRange between(double begin, double end, double neighbours = 8) const {
    const auto reach =
        static_cast<std::int64_t>(std::min(neighbours + 2 * (end - begin) / step_, 2048.0));
    const std::int64_t middle = std::ranges::lower_bound(times_, end) - times_.begin();
    double least = std::numeric_limits<double>::infinity();
    double most = 0;
    for (auto at = std::max<std::int64_t>(0, middle - reach);
         at < std::min(middle + reach, std::ssize(rates_)); ++at) {
      if (times_[at] == end) continue;
      least = std::min(least, rates_[at]);
      most = std::max(most, rates_[at]);
    }
    if (least > most) return {};
    return {least / 1.5 * (end - begin), (1.5 * most + (most - least)) * (end - begin)};
  }

 private:
  std::vector<double> times_;
  std::vector<double> rates_;
  double step_ = 1;
};

/// Pollers write 0 for a poll that failed, after which the counter would seem to leap.
std::int64_t drop_false_zeros(std::vector<Poll>& polls, const PlainRates& rates) {
  std::size_t kept = 0;
  for (std::size_t at = 0; at < polls.size();) {
    std::size_t end = at;
    while (end < polls.size() && value_of_poll(polls[end]) == 0) ++end;
    const bool is_false =
        end > at && at > 0 && end < polls.size() && rates.are_known() &&
        value_of_poll(polls[end]) > 2 * rates.between(polls[end - 1].time, polls[end].time).most;
    for (; at < std::min(end + 1, polls.size()); ++at) {
      if (!is_false || at == end) polls[kept++] = polls[at];
    }
  }
  const auto dropped = static_cast<std::int64_t>(polls.size() - kept);
  polls.resize(kept);
  return dropped;
}

class RiseJudge {
 public:
  RiseJudge(const std::vector<Poll>& polls, const PlainRates& rates, std::optional<int> bits)
      : rates_(rates) {
    const bool is_narrow =
        std::ranges::all_of(polls, [](const Poll& poll) { return poll.count >> 32U == 0; });
    if (is_narrow && bits != 64) largest_ = std::numeric_limits<std::uint32_t>::max();
    can_wrap_ = std::ranges::all_of(polls, [](const Poll& poll) { return poll.rest == 0; });
  }

  [[nodiscard]] bool is_gap(const Poll& before, const Poll& after) const {
    return after.time - before.time > 1.5 * rates_.step();
  }

  /// The rise through the top of the range, or NaN for a restart.
  [[nodiscard]] double through_fall(const Poll& before, const Poll& after) const {
    if (!can_wrap_) return hole<>;
    const auto rise = static_cast<double>((after.count - before.count) & largest_);
    const auto headroom = static_cast<double>(largest_ - before.count);
    const auto count = static_cast<double>(after.count);
    // Hardly any restart comes just when the counter is about to wrap.
    if (headroom <= turn() / 1024 && count <= turn() / 4) return rise;
    if (!rates_.are_known()) return rise <= turn() / 4 ? rise : hole<>;
    const RiseRange range = rates_.between(before.time, after.time);
    if (is_gap(before, after)) {
      const double turns = std::max(0.0, std::ceil((range.least - rise) / turn()));
      return rise + turns * turn() <= range.most ? rise : hole<>;
    }
    // If a restart would take a burst too, a wrap is the likelier and gets more room.
    const double usual = rates_.between(before.time, after.time, 1).most;
    const bool is_burst =
        count > usual && (rise <= range.most || (headroom <= count && count <= turn() / 4));
    return rise <= usual || is_burst ? rise : hole<>;
  }

  /// A gap may hide whole turns, or a restart. NaN unless just one rise is plausible.
  [[nodiscard]] double across_gap(const Poll& before, const Poll& after, double rise,
                                  bool does_wrap) const {
    const RiseRange range = rates_.between(before.time, after.time);
    if (rise == 0 || !rates_.are_known()) return rise;
    if (does_wrap && rise + turn() <= range.most) {
      const double turns = std::max(0.0, std::ceil((range.least - rise) / turn()));
      const double first = rise + turns * turn();
      return first <= range.most && first + turn() > range.most ? first : hole<>;
    }
    const bool may_have_restarted = rise < range.least && value_of_poll(after) <= range.most;
    return may_have_restarted ? hole<> : rise;
  }

 private:
  [[nodiscard]] double turn() const { return static_cast<double>(largest_) + 1; }

  const PlainRates& rates_;
  std::uint64_t largest_ = std::numeric_limits<std::uint64_t>::max();
  bool can_wrap_ = true;
};

}  // namespace

CounterRises rises_of(std::vector<Poll> polls, std::optional<int> bits) {
  const PlainRates rates(polls);
  CounterRises found{.polls = polls};
  found.false_zeros = drop_false_zeros(found.polls, rates);
  const std::vector<Poll>& kept = found.polls;
  const RiseJudge judge(kept, rates, bits);
  found.rises.assign(kept.size(), hole<>);
  std::int64_t plain_rises = 0;
  for (std::size_t at = 1; at < kept.size(); ++at) {
    // The reading at a stray time belongs somewhere else.
    if (kept[at].time - kept[at - 1].time > 1e4 * rates.step()) continue;
    double& rise = found.rises[at] = difference(kept[at - 1], kept[at]);
    plain_rises += rise > 0;
    if (rise >= 0) continue;
    rise = judge.through_fall(kept[at - 1], kept[at]);
    if (!std::isnan(rise)) {
      ++found.wraps;
    } else if (found.restarts++ == 0) {
      found.first_restart = kept[at].time;
    }
  }
  for (std::size_t at = 1; at < kept.size(); ++at) {
    if (std::isnan(found.rises[at]) || !judge.is_gap(kept[at - 1], kept[at])) continue;
    found.rises[at] =
        judge.across_gap(kept[at - 1], kept[at], found.rises[at], found.wraps > 0 || bits == 32);
  }
  // A gauge falls about as often as it rises.
  const std::int64_t falls = found.restarts + found.false_zeros;
  found.is_counter = (falls < 4 || found.restarts < 2 || 3 * falls < plain_rises + found.wraps) &&
                     std::ranges::none_of(kept, [](const Poll& poll) { return poll.rest < 0; });
  if (!found.is_counter) return {.polls = std::move(polls), .is_counter = false};
  return found;
}

}  // namespace gapless
