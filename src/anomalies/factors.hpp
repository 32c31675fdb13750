#pragma once

#include <optional>
#include <string>

#include "anomalies/scores.hpp"

namespace gapless::anomalies {

struct Factoring {
  Factors factors;
  DenseMatrix<float> scores;  ///< A row for each row of the table.
  std::string device = "cpu";
};

struct Departures {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  RowReader read;
  bool has_time = false;
};

Factoring learn_factors(const Context& context, const Departures& departures);

/// Nothing unless the cells are exactly of low rank, but for a few.
std::optional<Factoring> exact_factors(const Context& context, const Departures& departures);

}  // namespace gapless::anomalies
