#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/table.hpp"

namespace gapless {

/// Count, range, mean and spread of some values.
class Moments {
 public:
  void add(double value) {
    if (count_ == 0) origin_ = value;
    const double shifted = value - origin_;
    ++count_;
    sum_ += shifted;
    squares_ += shifted * shifted;
    min_ = std::min(min_, value);
    max_ = std::max(max_, value);
  }
  void merge(const Moments& other);

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] double min() const { return min_; }
  [[nodiscard]] double max() const { return max_; }
  /// NaN of no values.
  [[nodiscard]] double mean() const;
  /// The sum of squared distances from the mean.
  [[nodiscard]] double scatter() const;
  [[nodiscard]] bool is_constant() const { return min_ == max_; }

 private:
  std::int64_t count_ = 0;
  double origin_ = 0;  // Sums are taken from the first value, so that 1e9 +- 1 keeps its spread.
  double sum_ = 0;
  double squares_ = 0;
  double min_ = std::numeric_limits<double>::infinity();
  double max_ = -std::numeric_limits<double>::infinity();
};

/// What one pass over a table tells.
struct Profile {
  std::vector<std::int32_t> row_counts;
  std::vector<Moments> columns;
  Moments all;
  std::int64_t used_rows = 0;  ///< Those with a known value.
  std::int64_t used_columns = 0;
};

/// Throws if the parts of the table do not fit together, or a value is too large to compute with.
Profile profile_of(const Context& context, const Table& table);
/// For a table whose columns have these labels elsewhere.
Profile profile_of(const Context& context, const Table& table,
                   const std::vector<std::string>& column_labels);

/// Sets the totals of a profile from its rows and columns.
void sum_up(Profile& profile);

}  // namespace gapless
