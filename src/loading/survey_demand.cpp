#include "loading/survey_demand.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "gapless/error.hpp"

namespace gapless {
namespace {

ZonePair pair_of(const Demand& demand, std::int64_t column) {
  if (!demand.pairs.empty()) return demand.pairs[column];
  const std::int64_t zones = std::ssize(demand.zones);
  return {static_cast<std::int32_t>(column / zones), static_cast<std::int32_t>(column % zones)};
}

[[noreturn]] void refuse(const Demand& demand, std::int64_t step, ZonePair pair, double value) {
  const std::vector<std::string>& labels = demand.table.row_labels;
  const std::string when =
      step < std::ssize(labels) ? "at " + labels[step] : fmt::format("in step {}", step + 1);
  throw Error(ErrorKind::bad_input,
              fmt::format("the demand from {} to {} {} is {}; it must be finite and not negative",
                          demand.zones[pair.source], demand.zones[pair.target], when, value));
}

/// Calls `visit(step, pair, value)` for a range of the stored values.
template <class T, class Visit>
void for_values(const Demand& demand, const DenseMatrix<T>& table, std::int64_t begin,
                std::int64_t end, Visit visit) {
  // A run ends with its step, or with the source of a whole matrix.
  const std::int64_t run = demand.pairs.empty() ? std::ssize(demand.zones) : table.columns;
  while (begin < end) {
    const std::int64_t step = begin / table.columns;
    const std::int64_t column = begin % table.columns;
    const ZonePair first = pair_of(demand, column);
    const std::int64_t count = std::min(end - begin, run - column % run);
    for (std::int32_t offset = 0; offset < count; ++offset) {
      visit(step,
            demand.pairs.empty() ? ZonePair{first.source, first.target + offset}
                                 : demand.pairs[column + offset],
            table.values[begin + offset]);
    }
    begin += count;
  }
}

template <class Visit>
void for_values(const Demand& demand, const SparseMatrix& table, std::int64_t begin,
                std::int64_t end, Visit visit) {
  std::int64_t step = std::ranges::upper_bound(table.row_starts, begin) - table.row_starts.begin();
  for (std::int64_t entry = begin; entry < end; ++entry) {
    while (table.row_starts[step] <= entry) ++step;
    visit(step - 1, pair_of(demand, table.column_indices[entry]), table.values[entry]);
  }
}

template <class Values>
DemandSurvey survey_range(const JoinedDemand& joined, const Values& table, std::int64_t begin,
                          std::int64_t end) {
  DemandSurvey survey;
  const auto count = [&](std::int64_t step, ZonePair pair, double value) {
    if (std::isnan(value)) {
      ++survey.holes;
      return;
    }
    if (value < 0 || std::isinf(value)) refuse(joined.demand(), step, pair, value);
    survey.accounts.demand += value;
    if (joined.node_of(pair.source) == JoinedDemand::unknown ||
        joined.node_of(pair.target) == JoinedDemand::unknown) {
      survey.accounts.unknown += value;
    } else if (pair.source == pair.target) {
      survey.accounts.intrazonal += value;
    }
  };
  for_values(joined.demand(), table, begin, end, count);
  return survey;
}

}  // namespace

DemandSurvey survey_demand(const JoinedDemand& joined, int threads) {
  constexpr std::int64_t grain = 1 << 16;
  std::vector<DemandSurvey> parts;
  std::visit(
      [&](const auto& table) {
        const std::int64_t count = std::ssize(table.values);
        parts.resize(ceil_div(count, grain));
        parallel_ranges(threads, count, grain, [&](std::int64_t begin, std::int64_t end) {
          parts[begin / grain] = survey_range(joined, table, begin, end);
        });
      },
      joined.demand().table.values);
  DemandSurvey whole;
  for (const DemandSurvey& part : parts) {
    whole.accounts.demand += part.accounts.demand;
    whole.accounts.intrazonal += part.accounts.intrazonal;
    whole.accounts.unknown += part.accounts.unknown;
    whole.holes += part.holes;
  }
  if (std::isinf(whole.accounts.demand)) {
    throw Error(ErrorKind::bad_input, "the demand is too large to add up; give it a larger unit");
  }
  return whole;
}

}  // namespace gapless
