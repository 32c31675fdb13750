// How strongly each factor shows in each row.
#pragma once

#include <functional>

#include "anomalies/normal.hpp"

namespace gapless::anomalies {

/// What is known of one row: values less their usual ones, in units of their series' spreads.
struct RowDepartures {
  std::vector<std::int64_t> series;
  std::vector<float> values;
};

/// Adds a row's cells to empty departures. It is called from several threads.
using RowReader = std::function<void(std::int64_t, RowDepartures&)>;

DenseMatrix<float> fit_scores(const Context& context, const Factors& factors, std::int64_t rows,
                              const RowReader& read);

/// Sets how large and how sudden scores may be. Without time they may be anything, since the rows
/// of such a table need not be alike.
void learn_limits(const DenseMatrix<float>& scores, bool has_time, Factors& factors);

/// Takes back what is beyond those limits, so that an event in all series is not explained away.
void rein_in(const Factors& factors, DenseMatrix<float>& scores);

}  // namespace gapless::anomalies
