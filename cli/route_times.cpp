#include "route_times.hpp"

#include <algorithm>

#include "gapless/error.hpp"

namespace gapless::cli {
namespace {

[[noreturn]] void refuse(const std::string& message) {
  throw Error(ErrorKind::bad_option, message);
}

}  // namespace

void set_times(const TimeFlags& flags, const TimeSpelling& spelling, RouteOptions& options) {
  const bool is_clock = spelling.is_clock();
  if (is_clock && !flags.slot) refuse("the trips have dates, so --slot is needed, such as 5m");
  const Span slot = flags.slot.value_or(Span{1});
  const double seconds_per_unit = is_clock ? 1 : (slot.is_seconds ? slot.amount : 0);
  const auto length = [&](const Span& span, const std::string& option, double bare_unit) {
    if (!span.is_seconds) return span.amount * bare_unit;
    if (seconds_per_unit == 0) {
      refuse("the trips' times are plain numbers; give " + option +
             " as a number, or the length of a slot with --slot 5m");
    }
    return span.amount / seconds_per_unit;
  };
  options.slot = length(slot, "--slot", 1);
  if (flags.period) options.period = length(*flags.period, "--period", options.slot);
  if (flags.cost_unit) options.cost_unit = length(*flags.cost_unit, "--cost-unit", 1);
  const double slots =
      length(flags.horizon.value_or(Span()), "--horizon", options.slot) / options.slot;
  options.horizon = static_cast<std::int32_t>(std::min(slots + 1e-9, 0x1p31 - 1));
  const auto start = spelling.parse(flags.start);
  if (!start) {
    reject_value("--start", flags.start,
                 "a time as the trips spell it, such as " + spelling(is_clock ? 1'709'296'200 : 0));
  }
  options.start = *start;
}

}  // namespace gapless::cli
