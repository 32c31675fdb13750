#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "gapless/fill.hpp"

namespace gapless::report {

/// A table with its fills, whether they came as a matrix or as answers to a list.
struct Fills {
  const Table& table;
  /// The answer for a hole; `unfilled` if there is none.
  std::function<Answer(const Cell&)> for_hole;
  std::vector<std::int64_t> known_in_column;
  std::vector<std::int64_t> filled_in_column;

  /// The answer for any cell.
  [[nodiscard]] Answer at(const Cell& cell) const;
};

/// The arguments must outlive the result.
Fills fills_of(const Table& table, const FilledTable& result);
Fills fills_of(const Table& table, std::span<const Cell> wanted, std::span<const Answer> answers);

}  // namespace gapless::report
