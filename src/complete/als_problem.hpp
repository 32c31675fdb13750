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

/// A table's scaled known cells, less the hidden ones, held on a device. In the factors that come
/// back, a time step with no known cell lies on the line between its neighbours.
class AlsProblem {
 public:
  /// Fits report their progress to `context`.
  AlsProblem(const Context& context, const AlsSetup& setup, std::span<const Cell> hidden = {});

  LowRankFit fit(const AlsSettings& settings, const Factors* start = nullptr);
  Factors fit_rows(const AlsSettings& settings, const DenseMatrix<double>& right);

 private:
  template <class T>
  void load(const Context& context, const KnownCells& known);
  void bridge_blackouts(DenseMatrix<double>& left) const;

  AlsSetup setup_;
  std::vector<std::int32_t> row_counts_;
  bool is_empty_ = true;
  std::variant<std::unique_ptr<Completion<float>>, std::unique_ptr<Completion<double>>> completion_;
};

}  // namespace gapless
