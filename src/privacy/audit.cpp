#include "gapless/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/evenly_spaced.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "privacy/key_file.hpp"
#include "privacy/projection.hpp"
#include "scale/budget.hpp"
#include "survey/wording.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace privacy {
namespace {

constexpr std::int64_t most_examples = 21;
constexpr std::int64_t most_points = 200;

/// With mean 0 and variance 1; all 0 if they are equal.
std::vector<double> standard_scores(std::vector<double> values) {
  Moments moments;
  for (const double value : values) moments.add(value);
  const double mean = moments.mean();
  const double deviation = std::sqrt(moments.scatter() / static_cast<double>(values.size()));
  for (double& value : values) value = deviation > 0 ? (value - mean) / deviation : 0;
  return values;
}

/// Holds the server's recovery against the truth.
class Auditor {
 public:
  Auditor(const Table& table, const Masked& masked)
      : parts_(masked.key.parts()),
        truth_(transposed(table.values)),
        upload_(transposed(masked.values)) {}

  /// With every known cell. Nothing if the column is constant, or the fit would leave nothing of
  /// it.
  [[nodiscard]] std::optional<ExposedCells> examine(std::int64_t column) const {
    std::vector<std::int64_t> rows;
    std::vector<double> truth;
    std::vector<double> upload;
    const auto take = [&](std::int64_t row, double value) {
      rows.push_back(row);
      truth.push_back(value / parts_.key.scales[column]);
      upload.push_back(value_at(upload_, column, row));
    };
    std::visit([&](const auto& cells) { for_known_in_row(cells, column, take); }, truth_);
    if (std::ssize(rows) < parts_.vectors.columns + 3 ||
        std::ranges::min(truth) == std::ranges::max(truth))
      return std::nullopt;

    const Recovery recovery = recover_column(parts_.vectors, rows, upload);
    ExposedCells cells{
        {.column = column,
         .weight_error = std::abs(recovery.own_weight / parts_.key.own_weights[column] - 1),
         .value_error = relative_error(recovery.values, truth)}};
    truth = standard_scores(std::move(truth));
    upload = standard_scores(std::move(upload));
    const std::vector<double> recovered = standard_scores(recovery.values);
    const auto count = static_cast<double>(rows.size());
    for (std::size_t at = 0; at < rows.size(); ++at) {
      cells.points.push_back({rows[at], truth[at], upload[at], recovered[at]});
      cells.exposure.correlation += truth[at] * recovered[at] / count;
      cells.exposure.upload_correlation += truth[at] * upload[at] / count;
    }
    return cells;
  }

 private:
  static double relative_error(const std::vector<double>& found, const std::vector<double>& truth) {
    double misses = 0;
    double squares = 0;
    for (std::size_t at = 0; at < truth.size(); ++at) {
      misses += (found[at] - truth[at]) * (found[at] - truth[at]);
      squares += truth[at] * truth[at];
    }
    return std::sqrt(misses / squares);
  }

  const MaskKey::Parts& parts_;
  Matrix truth_;  // Both have a row for each column of the table.
  Matrix upload_;
};

std::vector<Exposure> exposures_of(const Context& context, const Auditor& auditor,
                                   std::int64_t columns) {
  constexpr std::int64_t batch = 1024;
  std::vector<std::optional<Exposure>> found(columns);
  for (std::int64_t first = 0; first < columns; first += batch) {
    report_progress(context, "auditing", static_cast<double>(first) / static_cast<double>(columns));
    parallel_for(thread_count(context), std::min(batch, columns - first), [&](std::int64_t at) {
      if (const auto cells = auditor.examine(first + at)) found[first + at] = cells->exposure;
    });
  }
  std::vector<Exposure> exposures;
  for (const std::optional<Exposure>& exposure : found) {
    if (exposure) exposures.push_back(*exposure);
  }
  std::ranges::stable_sort(exposures, std::greater(), &Exposure::correlation);
  return exposures;
}

double quantile(std::vector<Exposure> columns, double Exposure::* figure, double share) {
  std::ranges::sort(columns, {}, figure);
  const double place = share * static_cast<double>(columns.size() - 1);
  const auto at = [&](double whole) { return columns[static_cast<std::size_t>(whole)].*figure; };
  return std::lerp(at(std::floor(place)), at(std::ceil(place)), place - std::floor(place));
}

template <class T>
std::vector<T> spread_over(const std::vector<T>& items, std::int64_t most) {
  std::vector<T> chosen;
  for (const std::int64_t at : evenly_spaced(std::ssize(items), most)) chosen.push_back(items[at]);
  return chosen;
}

/// The latest stretch of a series, or cells from all over a plain column.
ExposedCells example_from(ExposedCells cells, bool has_time) {
  auto& points = cells.points;
  if (has_time) {
    points.erase(points.begin(), points.end() - std::min(std::ssize(points), most_points));
  } else {
    std::ranges::stable_sort(points, {}, &ExposedCells::Point::truth);
  }
  return {cells.exposure, spread_over(points, most_points)};
}

std::string verdict_of(const Exposure& median) {
  const double correlation = std::max(median.correlation, median.upload_correlation);
  if (correlation >= 0.9) return "The server sees the shape of a typical column almost as it is.";
  if (correlation >= 0.5) return "The server sees much of the shape of a typical column.";
  return "This attack recovers little of a typical column, but others may recover more.";
}

}  // namespace
}  // namespace privacy

Audit audit(const Context& context, const MaskOptions& options, const Table& table) {
  using namespace privacy;
  require_memory("an audit", 4 * bytes_of(table.values), host_budget(context));
  MaskOptions masking = options;
  if (!find_key(context, options.key_file)) masking.key_file.clear();
  Masked masked = mask(context, masking, table);
  const Auditor auditor(table, masked);
  // The first says what an audit shows at length.
  masked.warnings.erase(masked.warnings.begin());
  Audit found{.columns = exposures_of(context, auditor, column_count(table.values)),
              .known = masked.known,
              .vector_count = masked.vector_count,
              .device = masked.device,
              .warnings = std::move(masked.warnings)};
  if (found.columns.empty()) {
    throw Error(
        ErrorKind::bad_input,
        fmt::format(
            "no column varies and has the {} that an audit of {} takes; give a longer table",
            counted(found.vector_count + 3, "known cell"),
            counted(found.vector_count, "public vector")));
  }
  for (const auto figure : {&Exposure::correlation, &Exposure::upload_correlation,
                            &Exposure::weight_error, &Exposure::value_error}) {
    found.median.*figure = quantile(found.columns, figure, 0.5);
  }
  found.low_correlation = quantile(found.columns, &Exposure::correlation, 0.1);
  found.high_correlation = quantile(found.columns, &Exposure::correlation, 0.9);
  found.verdict = verdict_of(found.median);
  for (const Exposure& exposure : spread_over(found.columns, most_examples)) {
    if (auto cells = auditor.examine(exposure.column)) {
      found.examples.push_back(example_from(std::move(*cells), table.time.has_value()));
    }
  }
  return found;
}

}  // namespace gapless
