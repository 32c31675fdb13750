#include "table/timestamp.hpp"

#include <algorithm>
#include <chrono>

#include "table/numbers.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

constexpr bool is_ascii_letter(char letter) {
  return lower_case(letter) >= 'a' && lower_case(letter) <= 'z';
}

/// Takes the parts of a timestamp from the left, and remembers if one was amiss.
class TimestampScanner {
 public:
  explicit TimestampScanner(Timestamp& stamp) : stamp_(stamp), text_(stamp.text) {}

  bool scan() {
    if (is_ascii_letter(peek()) && take_name(weekday_names, Part::weekday, stamp_.day_of_week)) {
      skip("., ");
    }
    if (at_clock()) {
      take_clock(":");
      skip(", ");
      take_date();
    } else {
      take_date();
      if (at_ < text_.size() && !stamp_.has(Part::hour)) take_joint_and_clock();
    }
    return !failed_ && at_ == text_.size();
  }

  bool scan_compact() {
    take_compact_date();
    if (at_ < text_.size()) take_compact_clock();
    return !failed_ && at_ == text_.size();
  }

 private:
  using Part = Timestamp::Part;

  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  [[nodiscard]] std::size_t run_of(bool (*test)(char)) const {
    std::size_t size = 0;
    while (test(peek(size))) ++size;
    return size;
  }
  [[nodiscard]] bool at_clock() const {
    return is_digit(peek()) && (peek(1) == ':' || (is_digit(peek(1)) && peek(2) == ':'));
  }

  /// The next letter if it is one of `letters`, else 0.
  char take(std::string_view letters) {
    for (const char letter : letters) {
      if (letter == peek()) return text_[at_++];
    }
    return 0;
  }
  void skip(std::string_view letters) {
    while (take(letters) != 0) continue;
  }
  /// In any letter case.
  bool take_word(std::string_view word) {
    for (std::size_t ahead = 0; ahead < word.size(); ++ahead) {
      if (lower_case(peek(ahead)) != word[ahead]) return false;
    }
    at_ += word.size();
    return true;
  }
  void mark(Part part, std::size_t begin) {
    stamp_.places[part] = {static_cast<std::uint8_t>(begin),
                           static_cast<std::uint8_t>(at_ - begin)};
  }

  int number(Part part, std::size_t fewest_digits, std::size_t most_digits, int largest) {
    const std::size_t begin = at_;
    int value = 0;
    while (at_ - begin < most_digits && is_digit(peek())) value = value * 10 + (text_[at_++] - '0');
    failed_ |= at_ - begin < fewest_digits || value > largest;
    mark(part, begin);
    return value;
  }

  /// A name, or three or more of its first letters.
  template <class Names>
  bool take_name(const Names& names, Part part, int& index) {
    const std::size_t begin = at_;
    const std::size_t size = run_of(is_ascii_letter);
    for (std::size_t at = 0; size >= 3 && at < names.size(); ++at) {
      if (size > names[at].size() || !take_word(names[at].substr(0, size))) continue;
      mark(part, begin);
      index = static_cast<int>(at);
      return true;
    }
    return false;
  }

  void take_date_number(Part part, std::size_t fewest_digits, std::size_t most_digits) {
    stamp_.date[part] = number(part, fewest_digits, most_digits, 9999);
    failed_ |= stamp_.places[part].size == 3;
  }
  void take_month_name(Part part) {
    failed_ |= !take_name(month_names, part, stamp_.date[part]);
    ++stamp_.date[part];
    stamp_.names_month = true;
  }
  void take_ordinal() {
    const std::size_t begin = at_;
    if (take_word("st") || take_word("nd") || take_word("rd") || take_word("th")) {
      mark(Part::ordinal, begin);
    }
  }

  void take_date() {
    if (is_ascii_letter(peek())) return take_date_from_month();
    if (is_digit(peek(4)) && run_of(is_digit) == 8) return take_compact_date();
    take_date_number(Part::date_first, 1, 4);
    const bool is_year_first = stamp_.places[Part::date_first].size == 4;
    if (is_year_first) stamp_.order = DateOrder::year_month_day;
    if (is_ascii_letter(peek())) take_ordinal();
    const char separator = take("-/.");
    skip(" ");
    if (is_ascii_letter(peek())) {
      take_month_name(Part::date_second);
      skip("-/., ");
    } else {
      take_date_number(Part::date_second, 1, 2);
      if (at_ == text_.size()) {
        // So little text could as well be a decimal or a part number.
        failed_ |= separator != '-' || stamp_.date[0] < 1800 || stamp_.date[0] > 2200;
        return;
      }
      failed_ |= separator == 0 || take({&separator, 1}) == 0;
      skip(" ");
    }
    take_date_number(Part::date_third, is_year_first ? 1 : 2, is_year_first ? 2 : 4);
    if (separator == '.') take(".");
  }

  void take_date_from_month() {
    stamp_.order = DateOrder::month_day_year;
    take_month_name(Part::date_first);
    skip("-/., ");
    if (run_of(is_digit) == 4) return take_date_number(Part::date_third, 4, 4);
    const bool is_space_padded = !failed_ && text_.substr(0, at_).ends_with("  ");
    const std::size_t day = at_;
    take_date_number(Part::date_second, 1, 2);
    if (is_space_padded) mark(Part::date_second, day - 1);
    take_ordinal();
    skip("-/., ");
    // As `date` prints it, the year comes last.
    const bool is_clock_first = at_clock();
    if (is_clock_first) take_clock(":");
    skip(" ");
    take_date_number(Part::date_third, is_clock_first ? 4 : 2, 4);
  }

  void take_compact_date() {
    stamp_.order = DateOrder::year_month_day;
    take_date_number(Part::date_first, 4, 4);
    take_date_number(Part::date_second, 2, 2);
    take_date_number(Part::date_third, 2, 2);
    failed_ |= stamp_.date[0] < 1900 || stamp_.date[0] > 2099;
  }

  void take_joint_and_clock() {
    const char joint = take("T t_-:,");
    failed_ |= joint == 0;
    if (!is_digit(peek())) {
      skip(" -@");
      take_word("at ");
    }
    if (is_digit(peek(2)) && is_digit(peek(1))) {
      take_compact_clock();
      take_fraction();
      return take_zone();
    }
    take_clock(joint == '-' || joint == '_' ? ":.-" : ":.");
  }

  void take_compact_clock() {
    stamp_.time_of_day = 3600 * number(Part::hour, 2, 2, 24);
    if (is_digit(peek())) stamp_.time_of_day += 60 * number(Part::minute, 2, 2, 59);
    if (is_digit(peek())) stamp_.time_of_day += number(Part::second, 2, 2, 60);
  }

  void take_clock(std::string_view separators) {
    int hour = number(Part::hour, 1, 2, 24);
    if (const char separator = take(separators)) {
      stamp_.time_of_day = 60 * number(Part::minute, 2, 2, 59);
      if (take({&separator, 1}) != 0) stamp_.time_of_day += number(Part::second, 2, 2, 60);
      take_fraction();
    }
    if (at_ < text_.size()) take_meridiem(hour);
    stamp_.time_of_day += 3600 * hour;
    if (at_ < text_.size()) take_zone();
  }

  void take_fraction() {
    if (!stamp_.has(Part::second) || !is_digit(peek(1)) || take(".,") == 0) return;
    const int digits = number(Part::fraction, 1, 9, 999'999'999);
    stamp_.time_of_day += digits / powers_of_ten[stamp_.places[Part::fraction].size];
  }

  void take_meridiem(int& hour) {
    const std::size_t before = at_;
    // Browsers and spreadsheets put a space here that does not break.
    if (take(" ") == 0 && !take_word("\xe2\x80\xaf")) take_word("\xc2\xa0");
    const std::size_t begin = at_;
    const char half = lower_case(take("AaPp"));
    if (half == 0 || !(take_word("m") || take_word(".m.")) || is_ascii_letter(peek())) {
      at_ = before;
      return;
    }
    mark(Part::meridiem, begin);
    failed_ |= hour > 12;
    hour = hour % 12 + (half == 'p' ? 12 : 0);
  }

  void take_zone_name() {
    const std::size_t before = at_;
    take(" ");
    const std::size_t begin = at_;
    at_ += run_of([](char letter) { return (letter >= 'A' && letter <= 'Z') || letter == 'z'; });
    if (at_ == begin || at_ - begin > 5 || is_ascii_letter(peek())) {
      at_ = before;
    } else {
      mark(Part::zone_name, begin);
    }
  }

  void take_zone() {
    take_zone_name();
    const std::size_t blank = peek() == ' ' ? 1 : 0;
    if (peek(blank) != '+' && peek(blank) != '-') return;
    const std::size_t begin = at_ += blank;
    const int sign = take("+-") == '-' ? -1 : 1;
    int seconds = 3600 * number(Part::offset, 1, 2, 23);
    if (take(":") != 0 || is_digit(peek())) seconds += 60 * number(Part::offset, 2, 2, 59);
    stamp_.offset_seconds = sign * seconds;
    mark(Part::offset, begin);
    if (at_ == text_.size()) return;
    if (!stamp_.has(Part::zone_name)) take_zone_name();
    // JavaScript and Java add the zone's long name.
    if (text_.ends_with(')') ? take_word(" (") : text_.ends_with(']') && take_word("[")) {
      at_ = text_.size();
    }
  }

  Timestamp& stamp_;
  std::string_view text_;
  std::size_t at_ = 0;
  bool failed_ = false;
};

bool could_be_timestamp(std::string_view text) {
  return text.size() >= 6 && text.size() <= longest_timestamp;
}

}  // namespace

std::optional<Timestamp> parse_timestamp(std::string_view text) {
  std::optional<Timestamp> stamp(Timestamp{text});
  const bool is_number = std::ranges::all_of(text, is_digit);
  if (is_number || !could_be_timestamp(text) || !TimestampScanner(*stamp).scan()) stamp.reset();
  return stamp;
}

std::optional<Timestamp> parse_compact_timestamp(std::string_view text) {
  std::optional<Timestamp> stamp(Timestamp{text});
  if (!could_be_timestamp(text) || !TimestampScanner(*stamp).scan_compact()) stamp.reset();
  return stamp;
}

DateOrder Timestamp::order_among(DateOrder usual) const {
  if (order != DateOrder::automatic) return order;
  if (usual == DateOrder::year_month_day && has_short_year()) return usual;
  if (names_month) return DateOrder::day_month_year;
  return usual == DateOrder::year_month_day ? DateOrder::automatic : usual;
}

std::optional<double> Timestamp::wall_time(DateOrder usual) const {
  namespace chrono = std::chrono;
  const DateOrder own = order_among(usual);
  if (own == DateOrder::automatic) return std::nullopt;
  const bool is_year_first = own == DateOrder::year_month_day;
  const bool is_month_first = own == DateOrder::month_day_year;
  const int day = date[is_year_first ? 2 : is_month_first ? 1 : 0];
  const int month = date[is_month_first ? 0 : 1];
  int year = date[is_year_first ? 0 : 2];
  if (has_short_year()) {
    if (is_year_first && places[date_first].size < 2) return std::nullopt;
    year += year < 69 ? 2000 : 1900;
  }
  const chrono::year_month_day civil{chrono::year(year), chrono::month(month), chrono::day(day)};
  if (!civil.ok()) return std::nullopt;
  const chrono::sys_days days(civil);
  if (has(weekday) && chrono::weekday(days) != chrono::weekday(day_of_week)) return std::nullopt;
  return static_cast<double>(days.time_since_epoch().count()) * seconds_per_day + time_of_day;
}

}  // namespace gapless
