#include "complete/column_match.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <string_view>

#include "gapless/error.hpp"
#include "survey/wording.hpp"

namespace gapless {

std::vector<std::int64_t> match_columns(const Model::Parts& model, const Table& table) {
  std::vector<std::int64_t> match(column_count(table.values), Cell::unseen);
  if (model.column_labels.empty() || table.column_labels.empty()) {
    if (match.size() != model.column_means.size()) {
      throw Error(ErrorKind::bad_input,
                  fmt::format("the table has {} and the model has {}; without names on both "
                              "sides, they must be the same columns in the same order",
                              counted(std::ssize(match), "column"), model.column_means.size()));
    }
    std::iota(match.begin(), match.end(), 0);
    return match;
  }

  // Columns that share a name pair off in their order.
  std::multimap<std::string_view, std::int64_t> unmatched;
  for (std::int64_t column = 0; column < std::ssize(model.column_labels); ++column) {
    unmatched.emplace(model.column_labels[column], column);
  }
  for (std::size_t column = 0; column < match.size(); ++column) {
    const auto found = unmatched.lower_bound(table.column_labels[column]);
    if (found == unmatched.end() || found->first != table.column_labels[column]) continue;
    match[column] = found->second;
    unmatched.erase(found);
  }
  if (unmatched.size() == model.column_labels.size()) {
    throw Error(ErrorKind::bad_input,
                fmt::format("no column of the table is in the model: the table's start with {} "
                            "and the model's with {}; use the model that was made for this table",
                            name_of(table.column_labels, 0), name_of(model.column_labels, 0)));
  }
  return match;
}

}  // namespace gapless
