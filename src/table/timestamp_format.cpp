// A time is spelled by writing its parts over those of an example.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

#include "table/text.hpp"
#include "table/timestamp.hpp"

namespace gapless {
namespace {

namespace chrono = std::chrono;

/// `word`, which is in lower case, in the case of `example`.
std::string in_case_of(std::string_view example, std::string_view word) {
  const auto is_capital = [](char letter) { return letter != lower_case(letter); };
  std::string text(word);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '.' && is_capital(example[std::min(at, example.size() - 1)])) {
      text[at] = static_cast<char>(text[at] - 'a' + 'A');
    }
  }
  return text;
}

class TimestampSpeller {
 public:
  TimestampSpeller(const ClockReading& clock, const TimestampHabits& habits)
      : clock_(clock), habits_(habits) {
    const chrono::sys_time<chrono::microseconds> wall{
        chrono::microseconds(std::llround(clock.wall_time * 1e6))};
    midnight_ = chrono::floor<chrono::days>(wall);
    date_ = chrono::year_month_day(midnight_);
    time_ = chrono::hh_mm_ss(wall - midnight_);
    fraction_ = fmt::format("{:06}", time_.subseconds().count());
    fraction_.resize(fraction_.find_last_not_of('0') + 1);
  }

  /// The text of `example` with the parts that it lacks and this time needs.
  [[nodiscard]] std::string widened(const Timestamp& example) const {
    const bool needs_second = time_.seconds().count() != 0 || !fraction_.empty();
    const bool needs_minute = needs_second || time_.minutes().count() != 0;
    const bool needs_hour = needs_minute || time_.hours().count() != 0;
    const auto& places = example.places;
    const auto end_of = [&](Part part) { return places[part].begin + places[part].size; };
    const bool has_day = example.has(Part::date_second) && example.has(Part::date_third);
    if (!has_day && (needs_hour || date_.day() != chrono::day(1))) {
      return widened(parse_timestamp("2000-01-01").value_or(example));
    }
    const bool is_digits = std::ranges::all_of(example.text, is_digit);
    std::size_t end = example.text.size();
    for (const Part part : {Part::hour, Part::minute, Part::second, Part::fraction}) {
      if (example.has(part)) end = end_of(part);
    }
    std::string separator = is_digits ? "" : ":";
    if (example.has(Part::minute)) {
      separator =
          example.text.substr(end_of(Part::hour), places[Part::minute].begin - end_of(Part::hour));
    }
    std::string added;
    const bool adds_hour = needs_hour && !example.has(Part::hour);
    if (adds_hour) added = is_digits ? "00" : " 00";
    if (adds_hour || (needs_minute && !example.has(Part::minute))) added += separator + "00";
    if (needs_second && !example.has(Part::second)) added += separator + "00";
    if (!fraction_.empty() && !example.has(Part::fraction) && !is_digits) added += ".0";
    return std::string(example.text).insert(end, added);
  }

  [[nodiscard]] std::string spell(const Timestamp& example, DateOrder order) const {
    std::array<std::uint8_t, Part::part_count> parts{};
    std::iota(parts.begin(), parts.end(), 0);
    std::ranges::sort(parts, {}, [&](std::uint8_t part) { return example.places[part].begin; });
    std::string text;
    std::size_t copied = 0;
    for (const std::uint8_t part : parts) {
      const auto [begin, size] = example.places[part];
      if (size == 0) continue;
      text += example.text.substr(copied, begin - copied);
      text += part <= Part::date_third ? date_part(example, Part{part}, order)
                                       : other_part(example, Part{part});
      copied = begin + size;
    }
    return text.append(example.text.substr(copied));
  }

 private:
  using Part = Timestamp::Part;

  [[nodiscard]] std::string padded(std::int64_t number, const Timestamp& example, Part part) const {
    const char own = example[part].front();
    const char pad = own == '0' || own == ' ' ? own : habits_.pads[part];
    const bool is_padded = number < 10 && pad != 0 && example[part].size() > 1;
    return std::string(is_padded ? 1 : 0, pad) + std::to_string(number);
  }

  [[nodiscard]] std::string date_part(const Timestamp& example, Part part, DateOrder order) const {
    const std::string_view old = example[part];
    if (part == (order == DateOrder::year_month_day ? Part::date_first : Part::date_third)) {
      const int year = static_cast<int>(date_.year());
      return old.size() == 4 ? fmt::format("{:04}", year) : fmt::format("{:02}", year % 100);
    }
    if (part != (order == DateOrder::month_day_year ? Part::date_first : Part::date_second)) {
      return padded(static_cast<unsigned>(date_.day()), example, part);
    }
    const auto month = static_cast<unsigned>(date_.month());
    if (!example.names_month) return padded(month, example, part);
    const std::string_view name = month_names[month - 1];
    return in_case_of(old, habits_.spells_months_out ? name : name.substr(0, 3));
  }

  [[nodiscard]] std::string offset_like(const Timestamp& example) const {
    const std::string_view old = example[Part::offset];
    if (clock_.offset_seconds == example.offset_seconds) return std::string(old);
    const int minutes = std::abs(clock_.offset_seconds) / 60;
    std::string text = fmt::format("{}{:02}", clock_.offset_seconds < 0 ? '-' : '+', minutes / 60);
    if (old.size() <= 3 && minutes % 60 == 0) return text;
    return text + fmt::format("{}{:02}", old.size() == 5 ? "" : ":", minutes % 60);
  }

  [[nodiscard]] std::string other_part(const Timestamp& example, Part part) const {
    const std::string_view old = example[part];
    const std::int64_t hour = time_.hours().count();
    switch (part) {
      case Part::ordinal: {
        const auto day = static_cast<unsigned>(date_.day());
        constexpr std::array endings = {"th", "st", "nd", "rd"};
        return in_case_of(old, endings[day / 10 == 1 || day % 10 > 3 ? 0 : day % 10]);
      }
      case Part::weekday: {
        const std::string_view name = weekday_names[chrono::weekday(midnight_).c_encoding()];
        return in_case_of(old, old.size() > 5 ? name : name.substr(0, 3));
      }
      case Part::hour:
        return padded(example.has(Part::meridiem) ? (hour + 11) % 12 + 1 : hour, example, part);
      case Part::minute:
        return fmt::format("{:02}", time_.minutes().count());
      case Part::second:
        return fmt::format("{:02}", time_.seconds().count());
      case Part::fraction:
        return fmt::format("{:0<{}}", fraction_, old.size());
      case Part::meridiem:
        return in_case_of(old, hour < 12 ? "a" : "p").append(old.substr(1));
      case Part::offset:
        return offset_like(example);
      default:
        return std::string(clock_.zone_name);
    }
  }

  const ClockReading& clock_;
  const TimestampHabits& habits_;
  chrono::sys_days midnight_;
  chrono::year_month_day date_;
  chrono::hh_mm_ss<chrono::microseconds> time_;
  std::string fraction_;
};

}  // namespace

void TimestampHabits::learn(const Timestamp& stamp) {
  for (const auto part :
       {Timestamp::date_first, Timestamp::date_second, Timestamp::date_third, Timestamp::hour}) {
    const std::string_view text = stamp[part];
    if (text.size() == 1) pads[part] = 0;
    if (text.starts_with(' ')) pads[part] = ' ';
    spells_months_out |= text.size() > 3 && !is_digit(text.back()) && lower_case(text) != "sept";
  }
}

std::string format_timestamp(const ClockReading& clock, const Timestamp& example, DateOrder usual,
                             const TimestampHabits& habits) {
  const TimestampSpeller speller(clock, habits);
  const std::string wider = speller.widened(example);
  if (wider == example.text) return speller.spell(example, example.order_among(usual));
  const auto parsed = parse_timestamp(wider);
  const Timestamp model = parsed ? *parsed : parse_compact_timestamp(wider).value_or(example);
  return speller.spell(model, model.order_among(usual));
}

std::string format_timestamp(double seconds) {
  static const Timestamp plain = parse_timestamp("2000-01-01 00:00:00").value_or(Timestamp{});
  return format_timestamp({seconds}, plain, DateOrder::automatic, {});
}

}  // namespace gapless
