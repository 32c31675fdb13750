#include "scale/source_run.hpp"

#include <array>
#include <chrono>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/parallel.hpp"
#include "lowrank/toured_sgd.hpp"
#include "scale/shares.hpp"
#include "shards/load_shards.hpp"
#include "shards/resident_tour.hpp"
#include "shards/streamed_tour.hpp"

namespace gapless {
namespace {

using Clock = std::chrono::steady_clock;

/// The caller's callbacks stay on its thread. Every rank stops soon after another has failed.
Context context_of_rank(const Context& caller, World& team) {
  Context own = caller;
  own.threads = std::max(1, thread_count(caller) / team.place().size);
  if (!team.is_first()) own.progress = nullptr;
  own.should_stop = [&] {
    team.check();
    return team.is_first() && caller.should_stop && caller.should_stop();
  };
  return own;
}

template <class T>
class Rank {
 public:
  Rank(const SourceRun<T>& run, World& team, Device& device)
      : run_(run),
        plan_(run.job.plan),
        team_(team),
        device_(device),
        context_(context_of_rank(run.context, team)),
        width_(width_for(run.settings)),
        ranks_(team.place().size > 1 ? team : run.processes, device) {}

  void work() {
    if (run_.depot != nullptr) {
      StreamedTour<T> tour(device_, team_,
                           {*run_.depot, run_.state.left.shelf(), width_, plan_.slots});
      FactorPair<T> factors = factors_for(0);
      return fit(tour, factors);
    }
    const auto [first, end] = own_rows();
    const Shards<T> shards = load(first, end);
    first_resident_row_ = first;
    FactorPair<T> factors = factors_for(shards.rows());
    ResidentTour<T> tour(shards, factors[Side::rows]);
    fit(tour, factors);
  }

 private:
  struct Meter {
    Clock::time_point time;
    Traffic traffic;
    std::int64_t bytes_sent;
  };

  FactorPair<T> factors_for(std::int64_t resident_rows) {
    return {device_, resident_rows, run_.source.shape().columns, run_.settings,
            ranks_.place().size};
  }

  Shards<T> load(std::int64_t first, std::int64_t end) {
    return load_shards(context_, device_, run_.source,
                       cut_rows(run_.source, first, end, plan_.shard_rows, plan_.shard_values));
  }

  /// The row that has this share of the process's cells before it.
  [[nodiscard]] std::int64_t row_at(double share) const {
    const std::int64_t rows = run_.source.shape().rows;
    const double values = share * static_cast<double>(run_.source.values_before(rows));
    return row_at_value(run_.source, std::llround(values), rows);
  }

  std::pair<std::int64_t, std::int64_t> own_rows() {
    const auto [index, size] = team_.place();
    const std::int64_t rows = run_.source.shape().rows;
    if (size == 1) return {0, rows};
    const std::vector<double> shares =
        share_out(team_.collect(std::array{speed()}), plan_.largest_shares);
    const auto bound = [&](int rank) {
      return row_at(std::accumulate(shares.begin(), shares.begin() + rank, 0.0));
    };
    return {index == 0 ? 0 : bound(index), index + 1 == size ? rows : bound(index + 1)};
  }

  /// On rows that every rank has room for, and that are few beside its share.
  double speed() {
    const double share =
        std::min({std::ranges::min(plan_.largest_shares) / 2, 1.0 / (8 * team_.place().size),
                  0x1p28 / (plan_.cell_bytes + 1)});
    const Shards<T> shards = load(0, row_at(share));
    team_.barrier();
    return shards.rows() > 0 ? measure_speed(device_, shards, places_for(run_.settings), width_)
                             : 1;
  }

  void fit(Tour<T>& tour, FactorPair<T>& factors) {
    const std::vector<double> record = run_.state.record;
    if (record.empty()) {
      tour.pass({.reads_cells = false, .moves_left = true},
                [&](const Stop<T>& stop) { factors.clear(stop.left); });
    } else {
      run_.state.left.copy_to(device_, first_resident_row_, factors[Side::rows]);
      run_.state.right.copy_to(device_, 0, factors[Side::columns]);
    }
    if (run_.settings.step == AlsStep::stochastic) {
      TouredSgd<T> sgd(context_, device_, ranks_, tour, run_.settings, factors);
      follow(sgd, record, tour, factors);
    } else {
      Als<T> als(context_, device_, ranks_, tour, run_.settings, factors, run_.schedule);
      follow(als, record, tour, factors);
    }
  }

  template <class Solver>
  void follow(Solver& solver, const std::vector<double>& record, const Tour<T>& tour,
              const FactorPair<T>& factors) {
    std::optional<Meter> last;
    solver.watch([&](const AlsOutcome& so_far) {
      if (last) {
        after_sweep(solver, factors, figures(so_far, *last, tour.traffic()));
      } else if (team_.is_first()) {
        run_.fit.resumed_sweeps = so_far.sweeps;
      }
      last = {Clock::now(), tour.traffic(), ranks_.bytes_sent()};
    });
    const AlsOutcome outcome = record.empty() ? solver.fit() : solver.go_on(record);
    publish(factors);
    run_.fit.rows_visited[team_.place().index] = tour.traffic().rows;
    if (!team_.is_first()) return;
    run_.fit.outcome = outcome;
    run_.fit.exchange = ranks_.place().size == 1 ? "none"
                        : ranks_.has_fabric()    ? "nccl"
                        : team_.place().size > 1 ? "copies"
                                                 : "mpi";
  }

  SweepFigures figures(const AlsOutcome& so_far, const Meter& last, const Traffic& traffic) {
    std::array streamed{static_cast<double>(traffic.bytes_streamed - last.traffic.bytes_streamed)};
    team_.sum(streamed);
    return {so_far.sweeps,
            std::chrono::duration<double>(Clock::now() - last.time).count(),
            so_far.residual,
            {traffic.pass_seconds.begin() + std::ssize(last.traffic.pass_seconds),
             traffic.pass_seconds.end()},
            static_cast<std::int64_t>(streamed[0]),
            ranks_.bytes_sent() - last.bytes_sent};
  }

  template <class Solver>
  void after_sweep(Solver& solver, const FactorPair<T>& factors, const SweepFigures& figures) {
    if (run_.checkpoint != nullptr) publish(factors);
    if (team_.is_first()) {
      if (run_.checkpoint != nullptr) {
        run_.state.record = solver.record();
        run_.checkpoint->save(run_.state);
      }
      run_.fit.sweeps.push_back(figures);
      if (run_.job.after_sweep) run_.job.after_sweep(figures);
    }
    team_.barrier();  // Streamed lines must not move while they are saved.
  }

  /// Brings the process's state up to date with the devices.
  void publish(const FactorPair<T>& factors) {
    run_.state.left.copy_from(device_, first_resident_row_, factors[Side::rows]);
    if (team_.is_first()) run_.state.right.copy_from(device_, 0, factors[Side::columns]);
    team_.barrier();
  }

  const SourceRun<T>& run_;
  const MemoryPlan& plan_;
  World& team_;
  Device& device_;
  Context context_;
  int width_;
  Ranks ranks_;
  std::int64_t first_resident_row_ = 0;
};

}  // namespace

template <class T>
void run_rank(const SourceRun<T>& run, World& team, Device& device) {
  Rank<T>(run, team, device).work();
}

template void run_rank(const SourceRun<float>&, World&, Device&);
template void run_rank(const SourceRun<double>&, World&, Device&);

}  // namespace gapless
