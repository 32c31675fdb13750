#pragma once

#include <optional>
#include <span>
#include <vector>

#include "complete/job.hpp"
#include "survey/oddities.hpp"
#include "survey/plausible_ranges.hpp"

namespace gapless {

/// A copy of `table` in which `cells`, in the order of `precedes`, are holes.
Table without_cells(const Table& table, std::span<const Cell> cells);

/// A job less its corrupt time steps and wild cells, which no method may see.
class Screening {
 public:
  Screening(Job& given, const PlausibleRanges& ranges, Warnings& warnings);
  Screening(const Screening&) = delete;
  Screening& operator=(const Screening&) = delete;

  [[nodiscard]] const Job& job() const { return job_ ? *job_ : given_; }
  /// For both jobs. They follow the screening, as a corrupt value must not decide them.
  void set_limits(const Limits& limits);
  /// The known cells that the job lacks.
  [[nodiscard]] const std::vector<Cell>& set_aside() const { return set_aside_; }

 private:
  Job& given_;
  std::vector<Cell> set_aside_;
  Table table_;
  std::optional<Job> job_;
};

}  // namespace gapless
