#include "complete/column_match.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <string>

#include "gapless/error.hpp"
#include "survey/wording.hpp"
#include "table/text.hpp"

namespace gapless {

std::vector<std::int64_t> match_labels(const std::vector<std::string>& known,
                                       const std::vector<std::string>& labels) {
  std::vector<std::int64_t> match(labels.size(), Cell::unseen);
  std::vector<bool> is_taken(known.size());
  const auto pair_off = [&](const auto& key_of) {
    // Columns that share a key pair off in their order.
    std::multimap<std::string, std::int64_t> free;
    for (std::int64_t column = 0; column < std::ssize(is_taken); ++column) {
      if (!is_taken[column]) free.emplace(key_of(known[column]), column);
    }
    for (std::size_t column = 0; column < match.size(); ++column) {
      const std::string key = key_of(labels[column]);
      const auto found = free.lower_bound(key);
      if (match[column] != Cell::unseen || found == free.end() || found->first != key) continue;
      match[column] = found->second;
      is_taken[found->second] = true;
      free.erase(found);
    }
  };
  pair_off([](const std::string& label) { return label; });
  if (std::ranges::count(is_taken, true) > 0) return match;
  // A tool has rewritten the whole header. Otherwise, names that differ in case are different.
  pair_off([](const std::string& label) { return lower_case(trim(label)); });
  return match;
}

std::vector<std::int64_t> match_columns(const std::vector<std::string>& labels, std::size_t columns,
                                        const Table& table) {
  std::vector<std::int64_t> match(column_count(table.values), Cell::unseen);
  if (labels.empty() || table.column_labels.empty()) {
    if (match.size() != columns) {
      throw Error(ErrorKind::bad_input,
                  fmt::format("the table has {} and the model has {}; without names on both "
                              "sides, they must be the same columns in the same order",
                              counted(std::ssize(match), "column"), columns));
    }
    std::iota(match.begin(), match.end(), 0);
    return match;
  }

  match = match_labels(labels, table.column_labels);
  if (std::ranges::count(match, Cell::unseen) == std::ssize(match)) {
    throw Error(ErrorKind::bad_input,
                fmt::format("no column of the table is in the model: the table's start with {} "
                            "and the model's with {}; use the model that was made for this table",
                            name_of(table.column_labels, 0), name_of(labels, 0)));
  }
  return match;
}

}  // namespace gapless
