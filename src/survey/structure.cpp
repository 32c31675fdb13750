#include "survey/structure.hpp"

#include <numeric>

#include "survey/known_cells.hpp"

namespace gapless {

bool is_symmetric(const Table& table) {
  const KnownCells known(table);
  if (table.time || known.rows() != known.columns()) return false;
  bool mirrored = true;
  bool has_pair = false;
  for (std::int64_t row = 0; row < known.rows() && mirrored; ++row) {
    known.for_row(row, [&](std::int64_t column, double value) {
      mirrored = mirrored && value_at(table.values, column, row) == value;
      has_pair = has_pair || column != row;
    });
  }
  return mirrored && has_pair;
}

ColumnLinks::ColumnLinks(const Profile& profile)
    : profile_(profile), parent_(profile.columns.size()), blocks_(profile.used_columns) {
  std::iota(parent_.begin(), parent_.end(), 0);
}

void ColumnLinks::add(const Table& rows) {
  const KnownCells known(rows);
  const auto root_of = [&](std::int64_t column) {
    while (parent_[column] != column) {
      parent_[column] = parent_[parent_[column]];
      column = parent_[column];
    }
    return column;
  };
  for (std::int64_t row = 0; row < known.rows() && !is_one_block(); ++row) {
    std::int64_t joined = -1;
    known.for_row(row, [&](std::int64_t column, double /*value*/) {
      const std::int64_t root = root_of(column);
      if (joined < 0) joined = root;
      if (root == joined) return;
      parent_[std::max(root, joined)] = std::min(root, joined);
      joined = std::min(root, joined);
      --blocks_;
    });
  }
}

std::vector<std::int64_t> ColumnLinks::firsts() const {
  std::vector<std::int64_t> firsts;
  for (std::int64_t column = 0; column < std::ssize(parent_); ++column) {
    if (parent_[column] == column && profile_.columns[column].count() > 0) firsts.push_back(column);
  }
  return firsts;
}

}  // namespace gapless
