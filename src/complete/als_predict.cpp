#include "complete/als_predict.hpp"

#include <utility>

#include "backends/open_device.hpp"
#include "complete/als_estimator.hpp"
#include "complete/als_method.hpp"
#include "complete/column_match.hpp"

namespace gapless {
namespace {

using Match = std::vector<std::int64_t>;

DenseMatrix<double> matched_right_factor(const AlsPart& als, const Match& match,
                                         const Frame& frame) {
  std::vector<std::int64_t> factor_rows;
  std::int64_t next = 0;
  for (const double scale : als.scaling.scales) {
    factor_rows.push_back(next);
    next += scale > 0 ? 1 : 0;
  }
  DenseMatrix<double> right{frame.columns.size(), als.right.columns};
  for (const std::int32_t column : frame.columns.members) {
    const auto first = als.right.values.begin() + factor_rows[match[column]] * right.columns;
    right.values.insert(right.values.end(), first, first + right.columns);
  }
  return right;
}

}  // namespace

std::unique_ptr<Estimator> apply_als(const Job& job, const AlsPart& als, const Match& match,
                                     FillSummary& summary) {
  Frame frame(job, {in_table_order(als.scaling.centres, match, hole<>),
                    in_table_order(als.scaling.scales, match, 0.0)});
  // One exact step: the normal equations of every row.
  const auto device =
      open_device(job.context, static_cast<double>(job.profile.all.count()) * als.rank * als.rank);
  const AlsSettings settings{.rank = als.rank,
                             .ridge = als.ridge,
                             .offsets = als.offsets,
                             .offset_ridge = als.offset_ridge};
  Factors factors = AlsProblem(job.context, {job, frame, *device, als.precision})
                        .fit_rows(settings, matched_right_factor(als, match, frame));
  summary.device = device->name();
  summary.als = {
      .rank = als.rank, .ridge = als.ridge, .offsets = als.offsets, .precision = als.precision};
  warn_of_thin_rows(job, als.rank, summary.warnings);
  return std::make_unique<AlsEstimator>(job, std::move(frame), std::move(factors));
}

}  // namespace gapless
