// Low-rank completion of rows that need fit neither in a device nor in the host, on any number of
// devices and processes.
//
//   World& world = launched_world();
//   const Context own = share_machine(context, world.local_place(), usable_gpus);
//   const Team team = open_team(own, operations);
//   const MemoryPlan plan = plan_memory<T>(shape, settings, measure_room(own, world, team));
//   const SourceFit<T> fit = fit_source<T>(own, world, team, source, {settings, plan});
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "gapless/matrix.hpp"
#include "scale/plan.hpp"

namespace gapless {

struct Checkpointing {
  std::string path;  ///< Empty for none. The first process reads and writes it; none removes it.
  /// Of the data, and of the options that `AlsSettings` and the seed do not show. It must be the
  /// same however the rows are shared among processes.
  std::uint64_t fingerprint = 0;
  /// Saved with the factors, for `saved_memo` to give back before the settings are known.
  std::vector<double> memo;
};

/// As one process saw it.
struct SweepFigures {
  int sweep = 0;  ///< From 1, and on from a checkpoint's.
  double seconds = 0;
  double residual = 0;  ///< On the known cells of all processes, relative to their size.
  std::vector<double> pass_seconds;  ///< Of each pass over the cells.
  std::int64_t bytes_streamed = 0;
  std::int64_t bytes_exchanged = 0;  ///< What one rank sent to the others.
};

struct SourceJob {
  AlsSettings settings;
  MemoryPlan plan;
  Checkpointing checkpoint;
  /// Called on the caller's thread after each sweep, once its checkpoint is written.
  std::function<void(const SweepFigures&)> after_sweep;
};

/// Factors as `Factors` describes them, with a line of the left one for each of the source's rows.
template <class T>
struct SourceFit {
  /// Gives `rows` lines from `first_row`. Several threads may call it at once.
  std::function<DenseMatrix<T>(std::int64_t first_row, std::int64_t rows)> left;
  DenseMatrix<T> right;

  AlsOutcome outcome;
  int resumed_sweeps = 0;  ///< Those that a checkpoint saved this run.
  std::vector<SweepFigures> sweeps;
  std::vector<std::int64_t> rows_visited;  ///< By each rank of this process, over all passes.
  std::string exchange;                    ///< "none", "copies", "mpi" or "nccl".
};

/// Fits the rows of all processes, which follow one another in the order of the world. A process
/// may have no rows. Collective: all give the same settings, seed and number of columns, and
/// whichever throws must end the others, by `World::fail` or by its exit status.
template <class T>
SourceFit<T> fit_source(const Context& context, World& world, const Team& team,
                        const RowSource<T>& source, const SourceJob& job);

}  // namespace gapless
