#include "advice/advise.hpp"

#include <algorithm>

#include "advice/cost_model.hpp"
#include "advice/measure.hpp"
#include "advice/reason.hpp"
#include "backends/open_device.hpp"
#include "core/parallel.hpp"
#include "matrix_features/check_pattern.hpp"

namespace gapless {
namespace {

constexpr double worth_leaving_csr = 0.98;
/// Below this, the fixed cost of a call drowns the rest of the model.
constexpr double fewest_modelled_entries = 1e5;
constexpr double resolution_of_timings = 1.05;

std::optional<AdviceVerdict> verdict_on(const Advice& advice) {
  const std::optional<FormatTiming>& advised =
      advice.formats[static_cast<int>(advice.format)].timing;
  if (!advised) return {};
  AdviceVerdict verdict{advice.format};
  for (const FormatCost& cost : advice.formats) {
    const double slowdown = cost.timing ? advised->seconds / cost.timing->seconds : 0;
    if (slowdown > verdict.slowdown)
      verdict = {cost.format, slowdown, slowdown <= resolution_of_timings};
  }
  return verdict;
}

SparseMatrix without_zeros(const SparseMatrix& matrix) {
  SparseMatrix pattern{matrix.rows, matrix.columns, {0}};
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    for (auto entry = matrix.row_starts[row]; entry < matrix.row_starts[row + 1]; ++entry) {
      if (matrix.values[entry] != 0) pattern.column_indices.push_back(matrix.column_indices[entry]);
    }
    pattern.row_starts.push_back(std::ssize(pattern.column_indices));
  }
  return pattern;
}

}  // namespace

Advice advise_on(const Context& context, Device& device, const AdviceOptions& options,
                 const SparseMatrix& pattern, const ProductTraits& traits) {
  Advice advice{.device = device.name(), .hyb_width = static_cast<std::int64_t>(traits.hyb_width)};
  const double csr_seconds = expected_seconds(SparseFormat::csr, traits, device.is_host());
  double least = worth_leaving_csr;
  for (const SparseFormat format : {SparseFormat::coo, SparseFormat::csr, SparseFormat::ell,
                                    SparseFormat::hyb, SparseFormat::dia}) {
    const double time = expected_seconds(format, traits, device.is_host()) / csr_seconds;
    advice.formats.push_back({format, bytes_in(format, traits), time});
    if (time >= least || traits.entries == 0) continue;
    least = time;
    advice.format = format;
  }
  advice.reason = reason_for(advice.format, traits, device.is_host());
  if (traits.entries > 0 && traits.entries < fewest_modelled_entries) {
    advice.reason += " On a matrix this small the expected times are rough; --measure is surer.";
  }
  if (options.measure) {
    measure_formats(context, device, pattern, traits, advice.formats);
    advice.verdict = verdict_on(advice);
  }
  return advice;
}

Advice advise_format(const Context& context, const AdviceOptions& options,
                     const SparseMatrix& matrix) {
  if (std::ranges::count(matrix.values, 0.0) > 0) {
    checked_pattern(matrix, thread_count(context));
    return advise_format(context, options, without_zeros(matrix));
  }
  const auto device = open_device(context, 0);
  return advise_on(context, *device, options, matrix, find_traits(context, matrix));
}

}  // namespace gapless
