#pragma once

#include <cstdint>
#include <vector>

#include "complete/model_parts.hpp"
#include "complete/trials.hpp"
#include "large/fit_factors.hpp"
#include "large/sample.hpp"

namespace gapless {

/// Whole rows of a large table, which tell its usual values, and in which cells are hidden to
/// measure the error. Every process makes the same one.
class Probe {
 public:
  explicit Probe(const LargeJob& job);
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;

  [[nodiscard]] const PlausibleRanges& ranges() const { return ranges_; }
  [[nodiscard]] const Job& job() const { return given_; }
  [[nodiscard]] std::int64_t bytes() const;
  /// The same, guessed before there is a probe.
  static std::int64_t likely_bytes(const LargeJob& job);

  /// Drops the cells that are set aside, and then hides some of the rest.
  void hide(const LargeJob& job, const Facts& facts, const Limits& limits);
  [[nodiscard]] RowTreatment treatment() const { return treatment_; }
  /// As cells of the large table.
  [[nodiscard]] std::vector<Cell> hidden() const;

  /// Scores `fills`, which have not seen the hidden cells, and calibrates their intervals.
  void judge(const Fills& fills, Model::Parts& model) const;
  /// Gives these rows, which lost many cells to the trial, the factors that all their cells give.
  void solve_again(const FactorJob& work, LargeFactors& factors) const;

 private:
  [[nodiscard]] RowTreatment treatment_for(const LargeJob& job, const Facts& facts) const;

  RowSample sample_;
  Job given_;
  PlausibleRanges ranges_;
  RowTreatment treatment_ = RowTreatment::none;
  Trials trials_;
};

}  // namespace gapless
