#pragma once

#include <span>

#include "anomalies/normal.hpp"
#include "anomalies/samples.hpp"
#include "core/row_range.hpp"

namespace gapless::anomalies {

/// Where the level of a series comes from.
enum class LevelSource {
  none,     ///< There is no time axis.
  own,      ///< The table has enough rows to show it.
  saved,    ///< The rows follow closely on those that the model was made from.
  unknown,  ///< It counts as noise.
};

/// The samples over which a level is the median. Events of up to half as many leave it alone.
constexpr std::int64_t level_window = 61;

/// A table's rows, as all its series share them.
struct Rows {
  std::vector<double> ticks;
  DenseMatrix<float> scores;
  LevelSource level = LevelSource::none;
};

/// One series beside its expected values.
class Judge {
 public:
  /// All arguments must outlive it.
  Judge(const Rows& rows, const SeriesNormal& normal, std::span<const float> loadings,
        const Samples& samples);

  /// Sets the noise and the habits of the level from these samples. `normal` is the judge's own.
  void learn(SeriesNormal& normal);

  [[nodiscard]] double noise_at(double expected) const;
  /// For each sample, its distance from the expected value, in units of the noise.
  [[nodiscard]] std::vector<double> surprises() const;
  [[nodiscard]] std::vector<double> expected(RowRange range) const;
  [[nodiscard]] double expected_at(std::int64_t sample) const;

 private:
  [[nodiscard]] double expected_without_level(std::int64_t row) const;
  [[nodiscard]] bool has_own_level() const;
  void hold_level_back();

  const Rows& rows_;
  const SeriesNormal& normal_;
  std::span<const float> loadings_;
  const Samples& samples_;
  std::vector<double> rest_;  ///< Of each sample, before the level.
  std::vector<double> median_;
  std::vector<double> level_;
};

}  // namespace gapless::anomalies
