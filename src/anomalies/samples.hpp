#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/table.hpp"

namespace gapless::anomalies {

/// The known cells of one column.
struct Samples {
  std::vector<std::int32_t> rows;
  std::vector<double> values;

  [[nodiscard]] std::int64_t size() const { return std::ssize(rows); }
};

Samples without_zeros(const Samples& samples);

std::vector<Samples> samples_of(const Table& table, std::int64_t begin, std::int64_t end);

/// How many threads may each work on a column, without taking far more memory than the table.
int column_threads(const Context& context, const Table& table);

/// Calls `visit(column, samples)` for every column, from several threads, which each hold only a
/// few columns at a time.
void for_each_column(const Context& context, std::string_view stage, const Table& table,
                     const std::function<void(std::int64_t, const Samples&)>& visit);

}  // namespace gapless::anomalies
