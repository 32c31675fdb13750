#include "table/time_reader.hpp"

#include <cmath>

#include "core/cells.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"

namespace gapless {

std::optional<TimeReader::Minutes> TimeReader::find_minutes(std::string_view text) {
  const std::size_t begin = text.find(':');
  if (begin == text.npos || begin < 3 || (text[begin - 3] != ' ' && text[begin - 3] != 'T')) {
    return std::nullopt;
  }
  const std::size_t end = std::min(text.size(), text.find_first_not_of(":.0123456789", begin));
  const std::size_t size = end - begin;
  if (size != 3 && size != 6 && (size < 8 || size > 16)) return std::nullopt;
  return Minutes{begin, end};
}

double TimeReader::add_minutes(double hour, std::string_view text, Minutes minutes) {
  text = text.substr(minutes.begin, minutes.end - minutes.begin);
  bool fits = true;
  const auto sixtieths = [&](std::size_t at) {
    fits &= text[at] == ':' && text[at + 1] >= '0' && text[at + 1] < '6' && is_digit(text[at + 2]);
    return 10 * (text[at + 1] - '0') + (text[at + 2] - '0');
  };
  double time = hour + 60 * sixtieths(0) + (text.size() > 3 ? sixtieths(3) : 0);
  if (text.size() > 6) {
    fits &= text[6] == '.';
    std::int64_t fraction = 0;
    for (const char letter : text.substr(7)) {
      fits &= is_digit(letter);
      fraction = 10 * fraction + (letter - '0');
    }
    time += static_cast<double>(fraction) / powers_of_ten[text.size() - 7];
  }
  return fits ? time : hole<>;
}

double TimeReader::read(const TimeLabel& label) {
  const std::string_view text = label.text;
  if (minutes_ && text.size() == last_.text.size() && label.time_of_day.empty() &&
      text.substr(0, minutes_->begin) == last_.text.substr(0, minutes_->begin) &&
      text.substr(minutes_->end) == last_.text.substr(minutes_->end)) {
    if (const double time = add_minutes(hour_, text, *minutes_); !std::isnan(time)) return time;
  }
  const double time = notation_.parse(label).value_or(hole<>);
  // Some zones change their clocks within an hour.
  const bool has_even_hours = notation_.zone() == nullptr && label.time_of_day.empty();
  minutes_ = has_even_hours ? find_minutes(text) : std::nullopt;
  const double hour = minutes_ ? time - add_minutes(0, text, *minutes_) : hole<>;
  hour_ = std::rint(hour);
  if (!(std::abs(hour - hour_) < 1e-6)) minutes_.reset();
  // So that an instant is rounded alike, whichever line came before it.
  return minutes_ ? add_minutes(hour_, text, *minutes_) : time;
}

}  // namespace gapless
