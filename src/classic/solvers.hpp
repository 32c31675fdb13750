// Four well-known methods of matrix completion. Each expects values of order 1, reads of `settings`
// what applies to it, and takes `start` as `Completion::fit` does.
#pragma once

#include <span>

#include "classic/workspace.hpp"

namespace gapless::classic {

struct Smoothing {
  /// What a change from one time step to the next costs, beside an error of that size in a cell.
  /// The penalty between similar columns is in proportion.
  double strength = 0;
  std::span<const double> times;  ///< Of the rows. Empty if they are not time steps.
};

template <class T>
LowRankFit fit_srmf(Workspace<T>& space, const AlsSettings& settings, const Smoothing& smoothing,
                    const Factors* start = nullptr);

/// Finds `left` alone, for rows that `right` was not fitted on.
template <class T>
Factors fit_srmf_rows(Workspace<T>& space, const AlsSettings& settings, const Smoothing& smoothing,
                      const DenseMatrix<double>& right);

/// Has no offsets.
template <class T>
LowRankFit fit_nmf(Workspace<T>& space, const AlsSettings& settings,
                   const Factors* start = nullptr);

template <class T>
Factors fit_nmf_rows(Workspace<T>& space, const AlsSettings& settings,
                     const DenseMatrix<double>& right);

/// Has no offsets and no ridge.
template <class T>
LowRankFit fit_lmafit(Workspace<T>& space, const AlsSettings& settings,
                      const Factors* start = nullptr);

/// Has no offsets and no ridge. The rank is a limit: the fit ends where it would need more.
template <class T>
LowRankFit fit_svt(Workspace<T>& space, const AlsSettings& settings);

}  // namespace gapless::classic
