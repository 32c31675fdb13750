#pragma once

#include <cstdint>

namespace gapless {

/// What reading rows again costs.
enum class Origin {
  costly,  ///< They are parsed or made up, so each is read once and kept, on disk if need be.
  file,    ///< Little more than reading them from a disk, so they are never copied to one.
  memory,  ///< Little more than a copy in memory.
};

struct RowShape {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  bool is_sparse = false;
  std::int64_t known = 0;  ///< Needed only if sparse.
  Origin origin = Origin::costly;
};

/// Where rows are read to. Dense rows have `values` alone: every cell, with NaN for a hole.
template <class T>
struct RowArrays {
  T* values = nullptr;
  std::int32_t* indices = nullptr;  ///< The column of each value, increasing within a row.
  std::int32_t* lengths = nullptr;  ///< The number of values in each row.
};

/// The rows of a matrix that one process holds, scaled to be of order 1 and counted from 0.
/// Several threads call it at once, for any ranges in any order, and always get the same rows.
template <class T>
class RowSource {
 public:
  virtual ~RowSource() = default;

  [[nodiscard]] virtual RowShape shape() const = 0;
  /// The values that `read` gives for the rows before `row`, which may be one past the last.
  /// A sparse source overrides it.
  [[nodiscard]] virtual std::int64_t values_before(std::int64_t row) const {
    return row * shape().columns;
  }
  /// Calls ask for a few megabytes each, or for one row.
  virtual void read(std::int64_t first_row, std::int64_t rows, const RowArrays<T>& into) const = 0;
};

}  // namespace gapless
