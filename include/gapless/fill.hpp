// Filling the holes of a table, and saying how good the fills are.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/model.hpp"
#include "gapless/table.hpp"

namespace gapless {

enum class Method {
  automatic,    ///< Whichever does best on known cells that are hidden for a trial.
  interpolate,  ///< A straight line in time between the neighbours of a gap.
  als,          ///< Low-rank completion by alternating least squares.
  seasonal,     ///< From the same point of other periods.
  tensor,       ///< A low-rank tensor of series x period x point of the period.
  gaussian,     ///< A stationary Gaussian model of all series, fitted in the frequency domain.
  blend,        ///< The methods for time series, combined as the hidden cells suggest.
  sgd,          ///< The model of `als`, fitted by stochastic gradient descent.
  lsh_sgd,      ///< Similar series grouped by hashing, and each group factored by SGD.
  srmf,         ///< Low rank, with penalties on change in time and between similar series.
  nmf,          ///< Low rank, with factors that are not negative.
  lmafit,       ///< Low rank, by nonlinear successive over-relaxation.
  svt,          ///< The least nuclear norm, by singular value thresholding.
};

/// How a table is split into parts that are completed each on its own: the series of a table with
/// a time axis, and else the rows.
enum class Partition {
  hash,  ///< Buckets of a random projection, merged with their neighbours.
  even,  ///< Runs along that projection, with equal numbers of known cells.
  kmeans,
  mixture,
  random,
};

enum class Precision {
  automatic,  ///< float32, unless the tolerance asks for more.
  float32,
  float64,
};

/// How `als` finds one factor while it holds the other.
enum class SolverStep { automatic, exact, iterative };

enum class Effort { fast, normal };

/// Where the cells wait while the device works on others.
enum class Streaming {
  none,  ///< They are all resident on the device.
  host,
  disk,
};

/// How a fill uses the memory and the devices that it has.
struct Plan {
  Streaming streaming = Streaming::none;
  std::int64_t shards = 1;
  int ranks = 1;  ///< The devices of all processes.
  // Where each shard is filled on its own, these multiply to their number. Otherwise both are 0.
  std::int64_t row_groups = 0;
  std::int64_t column_groups = 0;
};

struct FillOptions {
  Method method = Method::automatic;
  Effort effort = Effort::normal;
  /// Asks for intervals that hold this share of the true values; above 0 and below 1.
  std::optional<double> level;

  // The length of the series' cycle, in one unit or the other; 0 says that there is none. It is
  // searched for if neither is given.
  std::optional<double> period_steps;
  std::optional<double> period_seconds;

  // For the low-rank methods. A rank or ridge that is not given is searched for; giving one keeps
  // `automatic` to `als` and `sgd`.
  std::optional<int> rank;
  int max_rank = 512;           ///< The highest that a search tries.
  std::optional<double> ridge;  ///< Acts on values scaled to order 1, so it has no unit.
  bool offsets = true;          ///< A constant for each row and for each column.
  Precision precision = Precision::automatic;
  double tolerance = 1e-4;
  SolverStep solver_step = SolverStep::automatic;

  // Splits the table for a low-rank method. Where a partition is named or the method is `lsh_sgd`,
  // a number of parts that is not given is searched for.
  std::optional<int> parts;
  std::optional<Partition> partition;  ///< `hash` by default.
  std::optional<int> hashes;           ///< The number of hash functions; 1 by default.

  /// For `lsh_sgd`: the cells of a row or column in each update; 1 by default.
  std::optional<int> batch;
  /// The most passes over the cells: by default 200 for `sgd`, and 100 for `lsh_sgd`.
  std::optional<int> epochs;

  // Limits on fills. Without `min`, data with no negative value gets no negative fill.
  std::optional<double> min;
  std::optional<double> max;
  // Longer gaps in time stay empty.
  std::optional<double> max_gap_steps;
  std::optional<double> max_gap_seconds;

  /// A file that keeps the progress. A fill that finds its own there goes on from it.
  std::string checkpoint;
  /// Told before the long work starts, unless the fill is simply resident on one device.
  std::function<void(const Plan&)> on_plan;
};

struct Accuracy {
  double nmae = 0;  ///< The sum of absolute errors over the sum of absolute values.
  double rmse = 0;
};

enum class Baseline { interpolation, column_mean };

/// The share of true values that intervals of some level should hold, and the share they did hold.
struct Coverage {
  double promised = 0;
  double achieved = 0;
};

/// Errors on known cells that were hidden in gaps like the real ones.
struct Holdout {
  std::int64_t cells = 0;
  Accuracy accuracy;
  Baseline baseline = Baseline::column_mean;
  Accuracy baseline_accuracy;
  /// By rising level, each cell judged by intervals that were calibrated without it. Empty where
  /// the cells are too few.
  std::vector<Coverage> coverage;
};

struct LowRankSummary {
  int rank = 0;
  double ridge = 0;
  bool offsets = false;
  Precision precision = Precision::float32;
  std::optional<SolverStep> solver_step;  ///< Only where `als` made the fit.
  int sweeps = 0;                         ///< Of the last fit.
  bool converged = true;
};

/// How a table was split. Distances are between series or rows, in the table's units.
struct PartsSummary {
  Partition partition = Partition::hash;
  std::vector<std::int64_t> sizes;  ///< The number of series or rows in each part.
  double compactness = 0;           ///< The mean distance to the centre of one's part.
  double separation = 0;            ///< The mean distance between two centres.
};

struct FillSummary {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t known = 0;
  // Of the holes, or of the wanted cells where there is a list.
  std::int64_t filled = 0;
  std::int64_t fallback = 0;
  std::int64_t unfilled = 0;

  Method method = Method::als;  ///< The one that was used; never `automatic`.
  std::string device;           ///< "cpu" or "cuda:0".
  std::int64_t period = 0;      ///< In steps; 0 if the method used none.
  std::optional<LowRankSummary> low_rank;
  std::optional<PartsSummary> parts;  ///< Absent where the table was fitted whole.
  std::optional<Holdout> holdout;     ///< Absent when too few cells are known to hide any.
  Plan plan;
  std::int64_t sampled = 0;  ///< The known cells that settings were chosen on, if not on all.
  std::int64_t resumed = 0;  ///< The sweeps, or the finished shards, that a checkpoint held.
  std::vector<std::string> warnings;
};

/// The ends of each fill's interval, laid out like the filled values. Both are the value itself
/// for a known cell, and holes for an unfilled one or where no cell could be hidden to calibrate.
struct Intervals {
  Matrix lower;
  Matrix upper;
};

struct FilledTable {
  /// Known cells exactly as they were. Sparse only if the input was, and most of it stays empty.
  Matrix values;
  FillSummary summary;
  Model model;
  std::optional<Intervals> intervals;  ///< Present if a level was asked for.
};

struct FilledCells {
  std::vector<Answer> answers;  ///< In the order of the wanted cells.
  FillSummary summary;
  Model model;
};

/// Where a fill would take more than `Context::memory`, the table is streamed and never copied.
FilledTable fill(const Context& context, const FillOptions& options, const Table& table);

/// Answers for the wanted cells alone; a sparse table is never made dense.
FilledCells fill(const Context& context, const FillOptions& options, const Table& table,
                 std::span<const Cell> wanted);

/// Fills new rows or time steps. Columns are matched by label, or by place if either side has no
/// labels. The summary repeats the holdout that was measured when the model was made. `level` asks
/// for intervals, as in `FillOptions`.
FilledTable predict(const Context& context, const Model& model, const Table& table,
                    std::optional<double> level = std::nullopt);

FilledCells predict(const Context& context, const Model& model, const Table& table,
                    std::span<const Cell> wanted, std::optional<double> level = std::nullopt);

}  // namespace gapless
