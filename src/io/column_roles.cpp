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

class RoleFinder {
 public:
  RoleFinder(const CsvFile& file, const ReadOptions& options)
      : file_(file),
        names_(file.names()),
        options_(options),
        parser_(file.parser(options.missing)) {}

  /// Takes the roles that the options give, and completes them where the rest is obvious.
  std::variant<WideRoles, LongRoles> with_header() {
    const Columns ignored = claim_all(options_.ignored, "--ignore");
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
        return LongRoles{*rows, time.has_value(), keys, values, time_of_day_};
      }
    } else if (declared_long) {
      refuse(fmt::format("which column holds the {} is not obvious; name it with {}",
                         !rows ? "times or rows" : (!has_value ? "values" : "column labels"),
                         !rows ? "--time or --row" : (!has_value ? "--value" : "--column")));
    }
    const bool time_labels_rows = time && (!options_.time.empty() || time_of_day_ ||
                                           (sample_.is_text(*time) && sample_.holds_times(*time)));
    std::size_t first = 0;
    while (std::ranges::count(ignored, first) > 0) ++first;
    if (first == names_.size()) refuse("--ignore leaves no column to read");
    return WideRoles{true, time_labels_rows ? *time : first, ignored, time_of_day_};
  }

 private:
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
    const auto readable = claim_first([&](std::size_t at) {
      return (at == 0 || names_time(names_[at])) && sample_.holds_times(at);
    });
    return readable ? readable : claim_first([&](std::size_t at) {
      return names_time(names_[at]) && sample_.is_text(at);
    });
  }

  std::optional<std::size_t> claim_value(std::optional<std::size_t> time) {
    // Where other keys tell the lines apart already, changing numbers under "user" are amounts.
    const Columns firm =
        unclaimed([&](std::size_t at) { return sample_.is_key(at) && sample_.is_firm_key(at); });
    const auto is_amount = [&](std::size_t at) {
      return time && !firm.empty() && !sample_.is_firm_key(at) &&
             sample_.count_distinct({at}) > 1 &&
             sample_.count_distinct(with_time(*time, firm)) == sample_.lines();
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

  /// Text beside one series could be remarks; a key has a telling name or makes times repeat.
  [[nodiscard]] bool is_long_series(std::size_t time, const Columns& keys) const {
    if (sample_.count_distinct(with_time(time)) < sample_.lines()) return true;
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
                             4 * sample_.count_distinct(with_time(time));
    if (values.empty() || !is_long || sample_.lines() == 0) return std::nullopt;
    return LongRoles{time, true, keys, values, time_of_day_};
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
