#pragma once

#include <optional>
#include <string>

#include "anomalies/normal.hpp"

namespace gapless::anomalies {

struct Factoring {
  Factors factors;
  DenseMatrix<float> scores;  ///< A row for each row of the table.
  std::string device = "cpu";
};

/// `departures` holds each value less its usual one, in units of its series' spread.
Factoring learn_factors(const Context& context, DenseMatrix<float> departures, bool has_time);

/// Nothing unless the cells are exactly of low rank, but for a few.
std::optional<Factoring> exact_factors(const Context& context, const DenseMatrix<float>& cells,
                                       bool has_time);

}  // namespace gapless::anomalies
