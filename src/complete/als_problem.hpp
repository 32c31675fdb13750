#pragma once

#include <memory>
#include <span>
#include <vector>

#include "complete/any_solver.hpp"
#include "complete/frame.hpp"
#include "complete/job.hpp"

namespace gapless {

/// What all low-rank fits of one table share.
struct AlsSetup {
  const Job& job;
  const Frame& frame;
  Device& device;
  Precision precision;  ///< Not `automatic`.
  SolverChoice solver;

  /// What parts are made of: the series where there is time, and else the rows.
  [[nodiscard]] Side dealt_side() const { return job.table.time ? Side::columns : Side::rows; }
  [[nodiscard]] std::int64_t dealt_lines() const {
    return (job.table.time ? frame.columns : frame.rows).size();
  }
};

/// Puts each time step with a count of 0 on the line between its neighbours. It works on the lines
/// of `left` from `first` on, one for each of `times`.
void bridge_blackouts(std::span<const double> times, std::span<const std::int32_t> counts,
                      std::int64_t first, DenseMatrix<double>& left);

/// A table's scaled known cells, less the hidden ones, held on a device from the first fit on. In
/// the factors that come back, a time step with no known cell lies on the line between its
/// neighbours.
class AlsProblem {
 public:
  /// Fits report their progress to `context`. `hidden` must outlive the problem.
  AlsProblem(Context context, const AlsSetup& setup, std::span<const Cell> hidden = {});

  /// Parts are found once, from the cells that are not hidden, unless `start` has some.
  PartedFit fit(const AlsSettings& settings, const PartedFactors* start = nullptr);
  PartedFactors fit_rows(const AlsSettings& settings, const DenseMatrix<double>& right);
  /// To be called before the first fit, to settle the parts.
  void split_by(std::shared_ptr<const Split> split);

  /// What a solver sees of the table.
  [[nodiscard]] Matrix scaled_values() const;

  /// Later fits see each value moved to within `clip` of its estimate by `factors`.
  void clip_around(const PartedFactors& factors, double clip);
  void unclip();
  /// Later fits see the values as the frame then scales them.
  void release();

 private:
  enum class Held { nothing, values, clipped_values };

  void load(Matrix values);
  void load_if_released();
  [[nodiscard]] PartedFactors bridged(Factors factors) const;

  Context context_;
  AlsSetup setup_;
  KnownCells known_;
  std::span<const double> times_;  ///< Empty where no time step is to be bridged.
  /// Of the known cells at each of those times, part after part.
  std::vector<std::int32_t> step_counts_;
  Held held_ = Held::nothing;
  std::shared_ptr<const Split> split_;
  std::unique_ptr<AnySolver> solver_;  ///< Null if no cell is known.
};

}  // namespace gapless
