#pragma once

#include <string>

#include "anomalies/normal.hpp"

namespace gapless::anomalies {

struct Factoring {
  Factors factors;
  DenseMatrix<float> scores;  ///< A row for each row of the table.
  std::string device = "cpu";
};

/// `departures` holds each value less its usual one, in units of its series' spread. In a table
/// without time the scores may be of any size, since its rows need not be alike.
Factoring learn_factors(const Context& context, DenseMatrix<float> departures, bool has_time);

/// The scores of one new row, of which `departures` are known in the series `columns`.
void score_row(const Factors& factors, const std::vector<std::int64_t>& columns,
               std::vector<double> departures, float* scores);

}  // namespace gapless::anomalies
