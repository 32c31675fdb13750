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

std::vector<std::int64_t> unlinked_blocks(const Table& table, const Profile& profile) {
  const KnownCells known(table);
  // Union-find over columns, in which the root of a group is its first column.
  std::vector<std::int64_t> parent(known.columns());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root_of = [&](std::int64_t column) {
    while (parent[column] != column) {
      parent[column] = parent[parent[column]];
      column = parent[column];
    }
    return column;
  };

  std::int64_t groups = profile.used_columns;
  for (std::int64_t row = 0; row < known.rows() && groups > 1; ++row) {
    std::int64_t joined = -1;
    known.for_row(row, [&](std::int64_t column, double /*value*/) {
      const std::int64_t root = root_of(column);
      if (joined < 0) joined = root;
      if (root == joined) return;
      parent[std::max(root, joined)] = std::min(root, joined);
      joined = std::min(root, joined);
      --groups;
    });
  }

  std::vector<std::int64_t> firsts;
  for (std::int64_t column = 0; column < known.columns(); ++column) {
    if (parent[column] == column && profile.columns[column].count() > 0) firsts.push_back(column);
  }
  return firsts;
}

}  // namespace gapless
