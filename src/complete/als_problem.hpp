#pragma once

#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "complete/frame.hpp"
#include "complete/job.hpp"
#include "lowrank/completion.hpp"

namespace gapless {

/// What all low-rank fits of one table share.
struct AlsSetup {
  const Job& job;
  const Frame& frame;
  Device& device;
  Precision precision;  ///< Not `automatic`.
};

/// A table's scaled known cells, less the hidden ones, held on a device from the first fit on. In
/// the factors that come back, a time step with no known cell lies on the line between its
/// neighbours.
class AlsProblem {
 public:
  /// Fits report their progress to `context`. `hidden` must outlive the problem.
  AlsProblem(Context context, const AlsSetup& setup, std::span<const Cell> hidden = {});

  LowRankFit fit(const AlsSettings& settings, const Factors* start = nullptr);
  Factors fit_rows(const AlsSettings& settings, const DenseMatrix<double>& right);

  /// Later fits see each value moved to within `clip` of its estimate by `factors`.
  void clip_around(const Factors& factors, double clip);
  void unclip();
  /// Later fits see the values as the frame then scales them.
  void release();

 private:
  enum class Held { nothing, values, clipped_values };

  /// `adjust(row, column, value)` gives what the solver is to see.
  template <class Adjust>
  void load(const Adjust& adjust);
  template <class T, class Adjust>
  void load_as(const Adjust& adjust);
  void load_if_released();
  void bridge_blackouts(DenseMatrix<double>& left) const;

  Context context_;
  AlsSetup setup_;
  KnownCells known_;
  std::vector<std::int32_t> row_counts_;
  Held held_ = Held::nothing;
  bool is_empty_ = true;
  std::variant<std::unique_ptr<Completion<float>>, std::unique_ptr<Completion<double>>> completion_;
};

}  // namespace gapless
