#include "io/column_roles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/require.hpp"
#include "gapless/error.hpp"
#include "io/column_names.hpp"
#include "io/column_sample.hpp"
#include "io/time_fields.hpp"
#include "io/value_parser.hpp"

namespace gapless {
namespace {

using Columns = std::vector<std::size_t>;

/// Keys and times stand to the left, and a wide table may have a million columns.
constexpr std::size_t most_columns_tried = 32;

class RoleFinder {
 public:
  RoleFinder(const CsvFile& file, const ReadOptions& options)
      : file_(file),
        names_(file.names()),
        options_(options),
        parser_(file.parser(options.missing)) {}

  /// Takes the roles that the options give, and completes them where the rest is obvious.
  std::variant<WideRoles, LongRoles> with_header() {
    Columns ignored = claim_all(options_.ignored, "--ignore");
    std::optional<std::size_t> time = claim_named_time();
    std::optional<std::size_t> row = claim(options_.row, "--row");
    Columns values = claim_all(options_.values, "--value");
    Columns keys = claim_all(options_.keys, "--key");
    append(keys, claim(options_.column, "--column"));
    if (time && row) refuse("--time and --row both name the rows; give one");
    const bool declared_long = row || !values.empty() || !keys.empty();

    if (!time && !row && keys.empty()) claim_pair(name_matrix_axes, row, keys);
    if (!time && !row) time = claim_time();
    if (time && !time_of_day_) time = claim_other_half(*time);
    if (!time && !row && keys.empty()) claim_pair(name_link_ends, row, keys);
    if (time) append(ignored, claim_line_numbers(*time, keys));
    if (values.empty()) append(values, claim_value(time));
    if (values.empty() && time) {
      if (auto roles = with_several_values(*time, keys)) return *std::move(roles);
    }
    if (!time && values.size() > 1) {
      refuse(
          "several columns of values need a column of times; name it with --time, or give one "
          "--value");
    }
    const bool has_value = !values.empty();
    if (!time && !row && has_value && (declared_long || is_labelled_triple(values.front()))) {
      row = claim_first([&](std::size_t column) { return sample_.is_key(column); });
    }
    if (keys.empty()) keys = unclaimed([&](std::size_t column) { return sample_.is_key(column); });

    const auto rows = time ? time : row;
    if (rows && has_value && (!keys.empty() || (time && declared_long))) {
      if (declared_long || row || is_long_series(*rows, keys)) {
        return time ? series_roles(*time, keys, values) : LongRoles{*rows, false, keys, values};
      }
    } else if (declared_long) {
      refuse(fmt::format("which column holds the {} is not obvious; name it with {}",
                         !rows ? "times or rows" : (!has_value ? "values" : "column labels"),
                         !rows ? "--time or --row" : (!has_value ? "--value" : "--column")));
    }
    return wide_roles(time, ignored);
  }

 private:
  [[nodiscard]] WideRoles wide_roles(std::optional<std::size_t> time,
                                     const Columns& ignored) const {
    WideRoles roles{true, 0, ignored, time_of_day_};
    while (std::ranges::count(ignored, roles.labels) > 0) ++roles.labels;
    if (roles.labels == names_.size()) refuse("--ignore leaves no column to read");
    if (time && (!options_.time.empty() || time_of_day_ || sample_.holds_clock_times(*time))) {
      roles.labels = *time;
      roles.labels_are_times = true;
    }
    if (time == roles.labels) roles.likely_keys = likely_keys(*time, {});
    if (time || options_.time_axis) return roles;
    const Columns dates = unclaimed([&](std::size_t at) {
      const bool may_be_numbers = may_name_time(names_[at]) || (at == 0 && !names_label(names_[0]));
      return at < most_columns_tried && (may_be_numbers || sample_.is_text(at)) &&
             !names_[at].empty() && sample_.holds_clock_times(at);
    });
    if (dates.empty()) return roles;
    roles.doubts.push_back(
        fmt::format("column {0} looks like times, but the table is read as a plain matrix; if its "
                    "rows are time steps, give --time {0}",
                    excerpt(names_[dates.front()])));
    return roles;
  }

  [[nodiscard]] LongRoles series_roles(std::size_t time, const Columns& keys,
                                       const Columns& values) const {
    LongRoles roles{time, true, keys, values, time_of_day_, likely_keys(time, keys, values)};
    if (!options_.keys.empty() || keys.size() > most_columns_tried) return roles;
    // Such as a state or a unit. Polls with jitter look alike, so it stays a key.
    for (const std::size_t key : keys) {
      Columns others = keys;
      std::erase(others, key);
      if (others.empty() || names_label(names_[key]) || !tell_lines_apart(time, others) ||
          sample_.count_distinct(keys) == sample_.count_distinct(others)) {
        continue;
      }
      roles.doubts.push_back(fmt::format(
          "column {0} is read as a key, so each change in it starts another series; if it only "
          "describes the lines, give --ignore {0}",
          excerpt(names_[key])));
      break;
    }
    return roles;
  }

  /// `keys` and one more column, as `--key` takes them, if only that tells the lines apart.
  [[nodiscard]] std::string likely_keys(std::size_t time, Columns keys,
                                        const Columns& values = {}) const {
    if (!options_.keys.empty() || !often_repeat(time, keys)) return {};
    const Columns others = unclaimed([&](std::size_t at) {
      return at < most_columns_tried && !names_[at].empty() && !names_time(names_[at]) &&
             std::ranges::count(keys, at) + std::ranges::count(values, at) == 0 &&
             2 * sample_.count_distinct({at}) <= sample_.lines();
    });
    for (const std::size_t other : others) {
      keys.push_back(other);
      if (tell_lines_apart(time, keys)) {
        std::string list;
        for (const std::size_t key : keys) list.append(list.empty() ? "" : ",") += names_[key];
        return list;
      }
      keys.pop_back();
    }
    return {};
  }

  [[nodiscard]] bool tell_lines_apart(std::size_t time, const Columns& keys) const {
    return sample_.count_distinct(with_time(time, keys)) == sample_.lines();
  }

  [[nodiscard]] bool often_repeat(std::size_t time, const Columns& keys) const {
    return 4 * sample_.count_distinct(with_time(time, keys)) <= 3 * sample_.lines();
  }

  [[nodiscard]] Columns keys_beside(std::size_t column) const {
    return unclaimed([&](std::size_t at) { return at != column && sample_.is_key(at); });
  }

  /// As a key they would make a series of each line, and as a series they would sway the fills.
  std::optional<std::size_t> claim_line_numbers(std::size_t time, const Columns& keys) {
    // Beside ids, other numbers under "time" or "year" are attributes.
    const auto is_axis = [&] {
      return !options_.time.empty() || sample_.holds_clock_times(time) || often_repeat(time, {});
    };
    return claim_first([&](std::size_t at) {
      return at == 0 && names_.size() > 2 && sample_.numbers_lines(at) && is_axis() &&
             tell_lines_apart(time, keys.empty() ? keys_beside(at) : keys);
    });
  }

  static void append(Columns& columns, std::optional<std::size_t> column) {
    if (column) columns.push_back(*column);
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw Error(ErrorKind::bad_option, fmt::format("{}: {}", file_.input().name(), cause));
  }

  template <class Test>
  [[nodiscard]] Columns unclaimed(Test&& test) const {
    Columns columns;
    for (std::size_t column = 0; column < names_.size(); ++column) {
      if (!claimed_.contains(column) && test(column)) columns.push_back(column);
    }
    return columns;
  }

  template <class Test>
  std::optional<std::size_t> claim_first(Test&& test) {
    const Columns columns = unclaimed(test);
    if (columns.empty()) return std::nullopt;
    claimed_.insert(columns.front());
    return columns.front();
  }

  std::optional<std::size_t> claim(const std::string& name, std::string_view option) {
    if (name.empty()) return std::nullopt;
    const bool exact = std::ranges::count(names_, name) > 0;
    const auto matches = [&](const std::string& each) {
      return exact ? each == name : lower_case(each) == lower_case(name);
    };
    if (const auto found = claim_first([&](std::size_t at) { return matches(names_[at]); })) {
      return found;
    }
    if (std::ranges::any_of(names_, matches)) {
      refuse(fmt::format("column {} is named by two options; give it one role", excerpt(name)));
    }
    refuse(fmt::format("{} names column {}, but the columns are {}", option, excerpt(name),
                       excerpts(names_)));
  }

  /// The command cuts its lists at commas, which a name may have too.
  Columns claim_all(const std::vector<std::string>& names, std::string_view option) {
    const std::string whole = fmt::format("{}", fmt::join(names, ","));
    const bool is_one = std::ranges::count(names_, whole) > 0;
    Columns columns;
    for (const std::string& name : is_one ? std::vector{whole} : names) {
      append(columns, claim(name, option));
    }
    return columns;
  }

  void claim_pair(bool (*are_pair)(std::string_view, std::string_view),
                  std::optional<std::size_t>& row, Columns& keys) {
    const Columns labels = unclaimed([&](std::size_t at) { return names_label(names_[at]); });
    constexpr std::size_t most_labels = 16;
    if (labels.size() > most_labels) return;
    for (const std::size_t first : labels) {
      for (const std::size_t second : labels) {
        if (!are_pair(names_[first], names_[second])) continue;
        row = first;
        keys = {second};
        claimed_.insert({first, second});
        return;
      }
    }
  }

  /// `--time date,clock` names two columns.
  std::optional<std::size_t> claim_named_time() {
    const std::size_t comma = options_.time.find(',');
    if (comma == std::string::npos || std::ranges::count(names_, options_.time) > 0) {
      return claim(options_.time, "--time");
    }
    time_of_day_ = claim(options_.time.substr(comma + 1), "--time");
    return claim(options_.time.substr(0, comma), "--time");
  }

  /// Returns the column of the dates.
  std::size_t claim_other_half(std::size_t time) {
    const auto [date, clock] = time_fields_at(file_, time);
    if (!clock || !claimed_.insert(date == time ? *clock : date).second) return time;
    time_of_day_ = clock;
    return date;
  }

  /// Behind a column of ids, only the name shows that dates are the time and not an attribute.
  /// Unreadable text under such a name is claimed too, so that its reader can complain of it.
  std::optional<std::size_t> claim_time() {
    auto time = claim_first([&](std::size_t at) {
      return (at == 0 || names_time(names_[at])) && sample_.holds_times(at);
    });
    if (!time) time = claim_first([&](std::size_t at) { return is_time_by_contents(at); });
    return time ? time : claim_first([&](std::size_t at) {
      return names_time(names_[at]) && sample_.is_text(at);
    });
  }

  /// A name such as "polled_at" will do in the first column, or where each key has several times.
  [[nodiscard]] bool is_time_by_contents(std::size_t at) const {
    if (at == 0 && names_[0].empty()) return sample_.holds_unix_polls(0);
    if (at >= most_columns_tried || !may_name_time(names_[at]) || !sample_.holds_clock_times(at)) {
      return false;
    }
    if (at == 0) return true;
    const Columns keys = keys_beside(sample_.numbers_lines(0) ? 0 : at);
    return !keys.empty() && 2 * sample_.count_distinct(keys) <= sample_.lines() &&
           tell_lines_apart(at, keys);
  }

  std::optional<std::size_t> claim_value(std::optional<std::size_t> time) {
    // Where other keys tell the lines apart already, changing numbers under "user" are amounts.
    const Columns firm =
        unclaimed([&](std::size_t at) { return sample_.is_key(at) && sample_.is_firm_key(at); });
    const auto is_amount = [&](std::size_t at) {
      return time && !firm.empty() && !sample_.is_firm_key(at) &&
             sample_.count_distinct({at}) > 1 && tell_lines_apart(*time, firm);
    };
    const Columns numeric = unclaimed([&](std::size_t at) {
      return !names_[at].empty() && (!names_label(names_[at]) || is_amount(at)) &&
             !sample_.is_text(at);
    });
    return claim_first([&](std::size_t at) {
      return names_value(names_[at]) || (numeric.size() == 1 && at == numeric.front());
    });
  }

  [[nodiscard]] bool is_labelled_triple(std::size_t value) const {
    return names_.size() == 3 && value == 2 && names_value(names_[2]) && sample_.is_key(0) &&
           sample_.is_key(1);
  }

  [[nodiscard]] Columns with_time(std::size_t time, Columns columns = {}) const {
    columns.insert(columns.end(), {time, time_of_day_.value_or(time)});
    return columns;
  }

  [[nodiscard]] bool is_sorted_by_series(std::size_t time, const Columns& keys) const {
    return std::ranges::any_of(keys, [&](std::size_t key) {
      return key < most_columns_tried && sample_.restarts_time(key, {time, time_of_day_});
    });
  }

  /// Text beside one series could be remarks; a key has a telling name or makes times repeat.
  [[nodiscard]] bool is_long_series(std::size_t time, const Columns& keys) const {
    if (!tell_lines_apart(time, {}) || is_sorted_by_series(time, keys)) return true;
    const bool other_series =
        !unclaimed([&](std::size_t at) {
           return !names_[at].empty() && !sample_.is_text(at) && !sample_.is_key(at);
         }).empty();
    return !other_series && std::ranges::any_of(keys, [&](std::size_t key) {
      return sample_.is_telling_key(key) || (names_label(names_[key]) && sample_.is_text(key));
    });
  }

  /// A table with keys and several columns of numbers, unless it is as likely to be wide.
  [[nodiscard]] std::optional<LongRoles> with_several_values(std::size_t time, Columns keys) const {
    const bool has_named_keys = !keys.empty();
    const auto is_found_key = [&](std::size_t at) {
      return sample_.is_key(at) && sample_.is_firm_key(at);
    };
    if (!has_named_keys) keys = unclaimed(is_found_key);
    if (keys.empty()) return std::nullopt;
    const Columns values = unclaimed([&](std::size_t at) {
      const std::string& name = names_[at];
      return !name.empty() && !names_time(name) && !names_remark(name) && !sample_.is_text(at) &&
             !is_found_key(at);
    });
    const auto is_telling = [&](std::size_t key) {
      return sample_.is_telling_key(key) && sample_.varies(key);
    };
    const bool is_long = has_named_keys || std::ranges::any_of(keys, is_telling) ||
                         3 * sample_.count_distinct(with_time(time, keys)) >=
                             4 * sample_.count_distinct(with_time(time)) ||
                         is_sorted_by_series(time, keys);
    if (values.empty() || !is_long || sample_.lines() == 0) return std::nullopt;
    return series_roles(time, keys, values);
  }

  const CsvFile& file_;
  const std::vector<std::string>& names_;
  const ReadOptions& options_;
  ValueParser parser_;
  ColumnSample sample_{file_, parser_};
  std::set<std::size_t> claimed_;
  std::optional<std::size_t> time_of_day_;
};

}  // namespace

std::variant<WideRoles, LongRoles> find_roles(const CsvFile& file, const ReadOptions& options) {
  RoleFinder finder(file, options);
  if (!names_columns(options) && options.ignored.empty()) {
    if (const auto roles = roles_without_header(file, file.parser(options.missing))) return *roles;
  }
  require_option(file.has_header() != false,
                 file.input().name() +
                     ": columns have no names under --header no; leave it out, "
                     "or the options that name columns");
  return finder.with_header();
}

bool names_columns(const ReadOptions& options) {
  return !options.time.empty() || !options.keys.empty() || !options.row.empty() ||
         !options.column.empty() || !options.values.empty();
}

}  // namespace gapless
