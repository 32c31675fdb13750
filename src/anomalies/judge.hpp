#pragma once

#include <optional>
#include <span>

#include "anomalies/level.hpp"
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

  /// Sets the noise and the limits of the level from these samples. `normal` is the judge's own.
  void learn(SeriesNormal& normal);

  [[nodiscard]] double noise_at(double expected) const;
  /// The correlation of neighbouring surprises.
  [[nodiscard]] double memory() const;
  /// For each sample, its distance from the expected value, in units of the noise.
  [[nodiscard]] std::vector<double> surprises() const;
  [[nodiscard]] double expected_at(std::int64_t row) const;
  [[nodiscard]] std::vector<double> expected(RowRange range) const;

 private:
  /// The samples that are no outage.
  [[nodiscard]] const Samples& live() const { return live_ ? *live_ : samples_; }
  [[nodiscard]] double expected_without_level(std::int64_t row) const;
  /// `next` is the first live sample that is not before the row.
  [[nodiscard]] double level_at(std::int64_t row, std::int64_t next) const;

  const Rows& rows_;
  const SeriesNormal& normal_;
  std::span<const float> loadings_;
  const Samples& samples_;
  std::optional<Samples> live_;
  std::vector<double> rest_;    ///< Of each live sample, before the level.
  std::vector<double> median_;  ///< Of those around it; empty unless the level is the series' own.
  std::vector<double> level_;
};

}  // namespace gapless::anomalies
