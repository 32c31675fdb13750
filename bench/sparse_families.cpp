#include "sparse_families.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "lattice.hpp"
#include "pattern_builder.hpp"

namespace gapless {
namespace {

SparseMatrix stencil(Dice& dice, double entries) {
  const int dimensions = dice.whole(2, 3);
  const bool is_box = dice.chance(0.5);
  const int reach = is_box && dimensions == 3 ? 1 : dice.whole(1, 2);
  const int unknowns = dice.chance(0.7) ? 1 : dice.whole(2, 3);
  const double points = is_box ? std::pow(2 * reach + 1, dimensions) : 2 * reach * dimensions + 1;
  const Lattice grid(dimensions, entries / points / unknowns / unknowns);
  return build_pattern(dice, grid.size() * unknowns, grid.size() * unknowns, [&](Row& row) {
    grid.around(row.index / unknowns, reach, [&](Index other, int dx, int dy, int dz) {
      if (is_box || (dx == 0) + (dy == 0) + (dz == 0) >= 2) row.add_run(other * unknowns, unknowns);
    });
  });
}

SparseMatrix band(Dice& dice, double entries) {
  const auto half = static_cast<Index>(dice.scale(1, 200));
  const double fill = dice.chance(0.3) ? 1 : dice.between(0.2, 1);
  const auto size = static_cast<Index>(entries / fill / (2 * half + 1));
  return build_pattern(dice, size, size, [&](Row& row) {
    for (Index offset = -half; offset <= half; ++offset) {
      if (row.dice.chance(fill)) row.add(row.index + offset);
    }
  });
}

/// Diagonals anywhere, with holes, and at times some stray entries.
SparseMatrix diagonals(Dice& dice, double entries) {
  std::vector<Index> offsets(static_cast<int>(dice.scale(2, 50)));
  const double fill = dice.chance(0.4) ? 1 : dice.between(0.4, 1);
  const double strays = dice.chance(0.5) ? 0 : dice.scale(0.001, 1);
  const auto size = static_cast<Index>(entries / fill / offsets.size());
  const double reach = dice.scale(100, size / 2.0);
  for (Index& offset : offsets) offset = static_cast<Index>(dice.between(-reach, reach));
  return build_pattern(dice, size, size, [&](Row& row) {
    for (const Index offset : offsets) {
      if (row.dice.chance(fill)) row.add(row.index + offset);
    }
    row.scatter(row.dice.rounded(strays), size);
  });
}

/// Dense blocks: on the diagonal, and some more in each row of blocks.
SparseMatrix blocks(Dice& dice, double entries) {
  const auto side = static_cast<Index>(dice.scale(2, 64));
  const double others = dice.chance(0.25) ? 0 : dice.scale(1, 12);
  const double spread = dice.chance(0.4) ? 0 : dice.between(0, 1);
  const auto count = static_cast<Index>(entries / (1 + others) / side / side);
  const double reach = dice.scale(16, count);
  return build_pattern(dice, count * side, count * side, [&](Row& row) {
    const Index block = row.index / side;
    Dice shared(count, block);
    row.add_run(block * side, side);
    for (auto left = std::llround(others * shared.between(1 - spread, 1 + spread)); left > 0;
         --left) {
      row.add_run(
          (block + count + static_cast<Index>(shared.between(-reach, reach))) % count * side, side);
    }
  });
}

/// Rows of about `length` at random places, near the diagonal or anywhere.
SparseMatrix scattered(Dice& dice, Index rows, Index columns, double length) {
  const double spread = dice.chance(0.3) ? 0 : dice.scale(0.05, 1);
  const double reach =
      dice.chance(0.3) ? columns : dice.scale(std::min<double>(4 * length, columns), columns);
  return build_pattern(dice, rows, columns, [&](Row& row) {
    row.scatter(std::llround(length * row.dice.between(1 - spread, 1 + spread)), reach);
  });
}

SparseMatrix uniform(Dice& dice, double entries) {
  const double length = dice.scale(2, 300);
  const auto size = static_cast<Index>(entries / length);
  return scattered(dice, size, size, length);
}

SparseMatrix rectangular(Dice& dice, double entries) {
  const bool is_wide = dice.chance(0.5);
  const double length = is_wide ? dice.scale(20, 20000) : dice.scale(2, 30);
  const double rows = entries / length;
  const double columns = is_wide ? std::min(1e7, std::max(rows, length) * dice.scale(4, 100))
                                 : rows / dice.scale(4, 1000);
  return scattered(dice, static_cast<Index>(rows), static_cast<Index>(columns), length);
}

SparseMatrix power_law(Dice& dice, double entries) {
  const double shape = dice.between(1.1, 3);
  const double shortest = dice.scale(1, 20);
  const auto size = static_cast<Index>(entries * (shape - 1) / shape / shortest);
  const double reach = dice.chance(0.5) ? size : dice.scale(100, size);
  return build_pattern(dice, size, size, [&](Row& row) {
    const double length =
        std::min(size / 4.0, shortest * std::pow(1 - row.dice.between(0, 1), -1 / shape));
    row.scatter(static_cast<Index>(length), std::max(reach, 2 * length));
  });
}

/// A narrow band and a few dense rows.
SparseMatrix dense_rows(Dice& dice, double entries) {
  const int width = dice.whole(2, 15);
  const int count = static_cast<int>(dice.scale(1, 30));
  const double fill = dice.scale(0.01, 1);
  const auto size = static_cast<Index>(entries / (width + count * fill));
  return build_pattern(dice, size, size, [&](Row& row) {
    row.add_run(row.index - width / 2, width);
    if (row.index % (size / count) != 7) return;
    for (Index column = 0; column < size; ++column) {
      if (row.dice.chance(fill)) row.add(column);
    }
  });
}

SparseMatrix empty_rows(Dice& dice, double entries) {
  const double length = dice.scale(1, 20);
  const double share = dice.scale(std::clamp(entries / length / 1e7, 0.03, 0.8), 0.8);
  const auto size = static_cast<Index>(entries / length / share);
  const double reach = dice.scale(100, size);
  return build_pattern(dice, size, size, [&](Row& row) {
    if (row.dice.chance(share)) row.scatter(row.dice.rounded(length), reach);
  });
}

/// Jittered points that are joined to all within a radius, with several unknowns each.
SparseMatrix fem(Dice& dice, double entries) {
  const int dimensions = dice.whole(2, 3);
  const int unknowns = dice.whole(1, 4);
  const double radius = dice.between(1.3, 1.9);
  const double jitter = dice.between(0.1, 0.9);
  const Index run = Index{1} << dice.whole(3, 12);
  const double degree = std::pow(radius, dimensions) * (dimensions == 2 ? 3.14 : 4.19);
  const Lattice grid(dimensions, entries / degree / unknowns / unknowns);
  const Random shift(dice.whole(0, 1 << 30), 0);
  return build_pattern(dice, grid.size() * unknowns, grid.size() * unknowns, [&](Row& row) {
    const Index point = renumbered(row.index / unknowns, run, grid.size());
    grid.around(point, 2, [&](Index other, int dx, int dy, int dz) {
      const int steps[] = {dx, dy, dz};
      double square = 0;
      for (int axis = 0; axis < dimensions; ++axis) {
        const double apart = steps[axis] + jitter * (shift.uniform(3 * other + axis) -
                                                     shift.uniform(3 * point + axis));
        square += apart * apart;
      }
      if (square < radius * radius)
        row.add_run(renumbered(other, run, grid.size()) * unknowns, unknowns);
    });
  });
}

/// A plane grid that has lost streets and gained a few slanting ones.
SparseMatrix road(Dice& dice, double entries) {
  const double kept = dice.between(0.5, 0.8);
  const Index run = Index{1} << dice.whole(2, 14);
  const Lattice grid(2, entries / (4 * kept));
  const Random fate(dice.whole(0, 1 << 30), 0);
  return build_pattern(dice, grid.size(), grid.size(), [&](Row& row) {
    const Index point = renumbered(row.index, run, grid.size());
    grid.around(point, 1, [&](Index other, int dx, int dy, int /*dz*/) {
      const double draw =
          fate.uniform(std::min(point, other) * grid.size() + std::max(point, other));
      if (other != point && draw < (dx == 0 || dy == 0 ? kept : 0.03))
        row.add(renumbered(other, run, grid.size()));
    });
  });
}

/// Each bit of a column is drawn given that bit of the row.
SparseMatrix rmat(Dice& dice, double entries) {
  const int bits = std::bit_width(static_cast<std::uint64_t>(entries / dice.scale(8, 64)));
  const double first = dice.between(0.4, 0.6);
  const double beside = (1 - first) * dice.between(0.35, 0.45);
  const double upper = first + beside;
  return build_pattern(dice, Index{1} << bits, Index{1} << bits, [&](Row& row) {
    const int ones = std::popcount(static_cast<std::uint64_t>(row.index));
    for (Index left =
             row.dice.rounded(entries * std::pow(upper, bits - ones) * std::pow(1 - upper, ones));
         left > 0; --left) {
      Index column = 0;
      for (int bit = 0; bit < bits; ++bit) {
        const double stays = (row.index >> bit & 1) == 0 ? first / upper : beside / (1 - upper);
        column |= Index{!row.dice.chance(stays)} << bit;
      }
      row.add(column);
    }
  });
}

}  // namespace

SparseMatrix make_pattern(const std::string& family, std::uint64_t seed, double entries) {
  const std::map<std::string, SparseMatrix (*)(Dice&, double)> makers{{"stencil", stencil},
                                                                      {"band", band},
                                                                      {"diagonals", diagonals},
                                                                      {"blocks", blocks},
                                                                      {"uniform", uniform},
                                                                      {"rectangular", rectangular},
                                                                      {"power-law", power_law},
                                                                      {"dense-rows", dense_rows},
                                                                      {"empty-rows", empty_rows},
                                                                      {"fem", fem},
                                                                      {"road", road},
                                                                      {"rmat", rmat}};
  std::uint64_t stream = 0;
  for (const char letter : family) stream = 31 * stream + letter;
  for (double growth = 1;; growth *= 1.3) {
    Dice dice(seed, stream);
    const double drawn = dice.scale(1.1e6, 3e7);
    SparseMatrix pattern = makers.at(family)(dice, growth * (entries > 0 ? entries : drawn));
    if (entries > 0 || pattern.column_indices.size() >= 1'000'000) return pattern;
  }
}

SparseMatrix kronecker_product(const SparseMatrix& outer, const SparseMatrix& inner) {
  Dice unused(0, 0);
  return build_pattern(
      unused, outer.rows * inner.rows, outer.columns * inner.columns, [&](Row& row) {
        const Index block = row.index / inner.rows;
        const Index within = row.index % inner.rows;
        for (Index left = outer.row_starts[block]; left < outer.row_starts[block + 1]; ++left) {
          for (Index right = inner.row_starts[within]; right < inner.row_starts[within + 1];
               ++right) {
            row.add(outer.column_indices[left] * inner.columns + inner.column_indices[right]);
          }
        }
      });
}

}  // namespace gapless
