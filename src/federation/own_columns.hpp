#pragma once

#include <memory>
#include <span>

#include "complete/frame.hpp"
#include "complete/results.hpp"
#include "complete/scoring.hpp"
#include "federation/row_order.hpp"
#include "lowrank/completion.hpp"

namespace gapless::federation {

/// What the rounds leave an owner with.
struct JointFit {
  Factors factors;
  LowRankSummary summary;
  TrialEstimates estimates;  ///< From the fit that did not see the hidden cells.
  Warnings warnings;
};

/// An owner's table on its way to the solver and back. It is screened and scaled as for `als`, but
/// by its own values alone, so no centre or scale is ever sent.
class OwnColumns {
 public:
  /// Owners of the same shape hide different cells, since their seats differ.
  OwnColumns(const Context& context, const FillOptions& options, const Table& table, int seat);

  [[nodiscard]] const Context& context() const { return job().context; }
  [[nodiscard]] const RowOrder& order() const { return order_; }
  [[nodiscard]] std::span<const Cell> hidden() const;
  /// The fitted columns less `left_out`, with rows in the common order.
  [[nodiscard]] SparseMatrix scaled_cells(std::span<const Cell> left_out) const;

  /// Of the hidden cells. Here `left` is as the server gives it: zero where no owner knows a row.
  [[nodiscard]] TrialEstimates estimates(const Factors& factors) const;
  [[nodiscard]] double loss(const TrialEstimates& estimates) const;

  /// To be called once.
  FilledTable fill(JointFit fit);

 private:
  [[nodiscard]] const Job& job() const { return fitted_.screening->job(); }
  /// Puts empty time steps between their neighbours, and leaves other empty rows at the mean.
  [[nodiscard]] DenseMatrix<double> bridged(DenseMatrix<double> left) const;

  Job given_;
  RowOrder order_;
  Fitted fitted_;
  Frame frame_;
  Trials trials_;  ///< One at most.
};

}  // namespace gapless::federation
