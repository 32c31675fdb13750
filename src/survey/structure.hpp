// How the known cells of a table relate to each other.
#pragma once

#include <cstdint>
#include <vector>

#include "gapless/table.hpp"
#include "survey/profile.hpp"

namespace gapless {

/// Whether the table has no time axis, and each cell equals its mirror image or both are holes.
bool is_symmetric(const Table& table);

/// The blocks of known cells that share no row or column, found from some rows at a time.
class ColumnLinks {
 public:
  /// `profile` is of the whole table.
  explicit ColumnLinks(const Profile& profile);

  void add(const Table& rows);
  [[nodiscard]] bool is_one_block() const { return blocks_ <= 1; }
  /// The first column of each block.
  [[nodiscard]] std::vector<std::int64_t> firsts() const;

 private:
  const Profile& profile_;
  std::vector<std::int64_t> parent_;  ///< For union-find, with a block's first column as its root.
  std::int64_t blocks_;
};

}  // namespace gapless
