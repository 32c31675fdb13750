#include "io/time_column.hpp"

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "io/notes.hpp"
#include "table/date_order.hpp"
#include "table/text.hpp"

namespace gapless {

std::optional<TimeNotation> guess_notation(const Input& input, std::span<const TimeLabel> labels,
                                           bool numbers_are_times, const TimeOptions& options,
                                           std::vector<std::string>& warnings,
                                           std::optional<char> decimal_mark) {
  Trail trail(input);
  const auto label_at = [&](std::size_t at) {
    return TimeLabel(trail(labels[at].text), labels[at].time_of_day);
  };
  auto notation = TimeNotation::guess(labels.size(), label_at, numbers_are_times, decimal_mark);
  if (!notation) return std::nullopt;
  if (const auto doubt = notation->settle(labels.size(), label_at, options)) {
    const char* place = labels[doubt->label].text.data();
    if (doubt->is_open) {
      throw Doubt(input.locate(place), doubt->message,
                  {{"--date-order", std::string(option_value(doubt->order))},
                   [order = doubt->order](ReadOptions& read) { read.times.date_order = order; }});
    }
    warnings.push_back(input.locate(place) + ": " + doubt->message);
  }
  return notation;
}

std::vector<double> parse_times(const Context& context, const Input& input,
                                const TimeNotation& notation, std::span<const TimeLabel> labels) {
  constexpr std::int64_t labels_per_task = 1 << 14;
  std::vector<double> times(labels.size());
  const auto parse = [&](std::int64_t begin, std::int64_t end) {
    Trail trail(input);
    for (std::int64_t at = begin; at < end; ++at) {
      const TimeLabel label(trail(labels[at].text), labels[at].time_of_day);
      const auto time = notation.parse(label);
      if (!time) input.reject(label.text.data(), notation.complaint(label));
      times[at] = *time;
    }
  };
  parallel_ranges(thread_count(context), std::ssize(times), labels_per_task, parse);
  return times;
}

std::vector<RepeatedHours::Line> settle_hours(const Input& input, RepeatedHours& hours,
                                              const TimeNotation::LabelAt& label_of,
                                              bool merges_duplicates,
                                              std::vector<std::string>& warnings) {
  RepeatedHours::Finding found = hours.finish();
  if (!found.doubt) return std::move(found.moved);
  const TimeLabel label = label_of(found.doubt->number);
  const std::string message =
      hours.has_zone()
          ? fmt::format(
                "{} comes twice in the zone of --timezone, and the order of the lines does "
                "not show which is meant; the first line for a time is taken as the "
                "earlier. Offsets, such as -04:00, would settle it",
                excerpt(label.joined()))
          : fmt::format(
                "the time steps back to {}, as it does when summer time ends; keep the two "
                "hours apart with --timezone, such as --timezone America/Toronto, or give "
                "--timezone UTC if the clock was not changed",
                excerpt(label.joined()));
  if (!hours.has_zone() && !merges_duplicates) input.reject(label.text.data(), message);
  warnings.push_back(input.locate(label.text.data()) + ": " + message);
  return std::move(found.moved);
}

std::vector<double> times_of_lines(const Context& context, const Input& input,
                                   const TimeNotation& notation, std::span<const TimeLabel> labels,
                                   bool merges_duplicates, std::vector<std::string>& warnings) {
  std::vector<double> times = parse_times(context, input, notation, labels);
  RepeatedHours hours(notation);
  if (!hours.is_needed()) return times;
  for (const double time : times) hours.follow(0, time);
  const auto label_of = [&](std::size_t at) { return labels[at]; };
  for (const auto [line, time] :
       settle_hours(input, hours, label_of, merges_duplicates, warnings)) {
    times[line] = time;
  }
  return times;
}

}  // namespace gapless
