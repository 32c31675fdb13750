#include "scale/fit_source.hpp"

#include <array>
#include <optional>

#include "comm/thread_world.hpp"
#include "core/require.hpp"
#include "scale/source_run.hpp"

namespace gapless {
namespace {

/// Processes plan apart, each for its own machine, but must make the same collective calls.
struct Agreement {
  std::vector<std::int64_t> rows;
  Schedule schedule;
};

Agreement agree(World& world, const RowShape& shape, const MemoryPlan& plan) {
  const auto of_all = [&](auto own) { return world.collect(std::array{static_cast<double>(own)}); };
  const auto is_shared = [&](auto own) {
    const std::vector<double> all = of_all(own);
    return std::ranges::min(all) == std::ranges::max(all);
  };
  if (!is_shared(shape.columns) || !is_shared(shape.is_sparse)) {
    throw Error(ErrorKind::bad_input, "the processes read different tables; give all the same one");
  }
  const std::vector<double> rows = of_all(shape.rows);
  return {{rows.begin(), rows.end()},
          {std::ranges::max(of_all(plan.residence != Residence::device)) > 0,
           static_cast<std::int64_t>(std::ranges::min(of_all(plan.normal_bytes)))}};
}

std::optional<Shelf::Place> place_of_cells(const MemoryPlan& plan) {
  if (plan.rereads_source) return std::nullopt;
  if (plan.residence == Residence::host) return Shelf::Place::memory;
  return plan.bypasses_cache ? Shelf::Place::disk_uncached : Shelf::Place::disk;
}

}  // namespace

template <class T>
SourceFit<T> fit_source(const Context& context, World& world, const Team& team,
                        const RowSource<T>& source, const SourceJob& job) {
  require_option(team.size() == 1 || world.place().size == 1,
                 "each process under MPI takes one device; start one for each");
  const RowShape shape = source.shape();
  const MemoryPlan& plan = job.plan;
  const auto [rows, schedule] = agree(world, shape, plan);
  AlsSettings settings = job.settings;
  if (settings.step == AlsStep::stochastic) {
    require_option(shape.is_sparse && team.size() == 1 && world.place().size == 1,
                   "stochastic steps need sparse rows and one rank");
  } else if (schedule.normal_bytes == 0) {
    settings.step = AlsStep::iterative;
  }
  const int width = width_for(settings);
  const int used = places_for(settings);

  const auto state = std::make_shared<FitState<T>>(
      FitState<T>{{shape.rows, width, plan.spools_left ? Shelf::Place::disk : Shelf::Place::memory},
                  {shape.columns, width, Shelf::Place::memory},
                  {}});
  std::optional<Checkpoint<T>> checkpoint;
  if (!job.checkpoint.path.empty()) {
    checkpoint.emplace(world, job, context.seed, rows, shape).restore(*state);
  }
  std::optional<Depot<T>> depot;
  if (plan.residence != Residence::device) {
    depot
        .emplace(context, source,
                 cut_rows(source, 0, shape.rows, plan.shard_rows, plan.shard_values),
                 place_of_cells(plan))
        .pin(*team[0]);
    state->left.shelf().pin(*team[0]);
  }

  SourceFit<T> fit{.rows_visited = std::vector<std::int64_t>(team.size())};
  const SourceRun<T> run{context,
                         world,
                         source,
                         job,
                         settings,
                         schedule,
                         *state,
                         checkpoint ? &*checkpoint : nullptr,
                         depot ? &*depot : nullptr,
                         fit};
  run_on_threads(static_cast<int>(team.size()),
                 [&](World& ranks) { run_rank(run, ranks, *team[ranks.place().index]); });
  fit.right = {shape.columns, used, state->right.read(0, shape.columns, used)};
  fit.left = [state, used](std::int64_t first_row, std::int64_t count) {
    return DenseMatrix<T>{count, used, state->left.read(first_row, count, used)};
  };
  return fit;
}

template SourceFit<float> fit_source(const Context&, World&, const Team&, const RowSource<float>&,
                                     const SourceJob&);
template SourceFit<double> fit_source(const Context&, World&, const Team&, const RowSource<double>&,
                                      const SourceJob&);

}  // namespace gapless
