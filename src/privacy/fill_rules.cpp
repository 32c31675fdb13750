#include "privacy/fill_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "complete/scaling.hpp"
#include "core/parallel.hpp"
#include "gapless/error.hpp"
#include "table/reshape.hpp"

namespace gapless::privacy {
namespace {

template <class T, class Change>
void change_row(DenseMatrix<T>& cells, std::int64_t row, const Change& change) {
  for (std::int64_t column = 0; column < cells.columns; ++column) {
    cells(row, column) = static_cast<T>(change(column, cells(row, column)));
  }
}

template <class Change>
void change_row(SparseMatrix& cells, std::int64_t row, const Change& change) {
  for (auto entry = cells.row_starts[row]; entry < cells.row_starts[row + 1]; ++entry) {
    cells.values[entry] = change(cells.column_indices[entry], cells.values[entry]);
  }
}

[[noreturn]] void reject_infinite(std::int64_t row, std::int64_t column) {
  throw Error(ErrorKind::bad_input,
              fmt::format("the completed table is out of range at row {}, column {}; complete "
                          "the masked table again",
                          row + 1, column + 1));
}

}  // namespace

FillRules fill_rules_of(const Profile& profile) {
  FillRules rules{.has_negatives = profile.all.min() < 0};
  const Scaling scaling = scaling_of(profile, profile.columns, true, 0, {});
  for (std::int64_t column = 0; column < std::ssize(scaling.scales); ++column) {
    if (scaling.scales[column] == 0) rules.fixed_columns[column] = scaling.centres[column];
  }
  for (std::int64_t row = 0; row < std::ssize(profile.row_counts); ++row) {
    if (profile.row_counts[row] == 0) rules.empty_rows.push_back(row);
  }
  return rules;
}

void apply_rules(const Context& context, const FillRules& rules, Matrix& values) {
  const std::int64_t rows = row_count(values);
  std::vector<std::optional<double>> fixed(column_count(values));
  for (const auto& [column, value] : rules.fixed_columns) fixed[column] = value;
  const auto rule_row = [&](std::int64_t row) {
    const bool is_empty = std::ranges::binary_search(rules.empty_rows, row);
    const auto ruled = [&](std::int64_t column, double value) {
      if (is_empty) return hole<>;
      if (std::isinf(value)) reject_infinite(row, column);
      return fixed[column].value_or(value < 0 && !rules.has_negatives ? 0 : value);
    };
    std::visit([&](auto& cells) { change_row(cells, row, ruled); }, values);
  };
  parallel_ranges(thread_count(context), rows, 64, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) rule_row(row);
  });
  if (std::holds_alternative<SparseMatrix>(values)) {
    // A sparse matrix holds no NaN, and this drops them.
    const SparseMatrix none{rows, column_count(values), std::vector<std::int64_t>(rows + 1)};
    values = with_fills(none, values);
  }
}

}  // namespace gapless::privacy
