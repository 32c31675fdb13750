#include "large/fit_factors.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "complete/als_method.hpp"
#include "complete/als_search.hpp"
#include "gapless/error.hpp"
#include "io/spooled_array.hpp"
#include "large/packet.hpp"
#include "large/parting.hpp"
#include "large/probe.hpp"
#include "large/scaled_rows.hpp"
#include "scale/footprint.hpp"

namespace gapless {
namespace {

// The left factor stays in memory if it takes at most one in this many bytes.
constexpr int left_share = 8;

// What a plan assumes until the rank is chosen.
constexpr int usual_rank = 32;

Room within(const LargeJob& job, Room room, std::int64_t host_bytes) {
  room.host_bytes = std::min(room.host_bytes, host_bytes);
  // A cap that is smaller than the program itself is not meant for the solver's fixed buffers.
  constexpr std::int64_t fixed_bytes = 4 * piece_bytes;
  if (job.context.memory > 0 && room.host_bytes < 3 * fixed_bytes) {
    room.host_bytes = std::min(room.host_bytes + fixed_bytes, 3 * fixed_bytes);
  }
  return room;
}

/// A scaled copy on disk is read faster than the file is converted, but the output needs room too.
Origin origin_for(const LargeJob& job) {
  const std::int64_t copy_and_output = 16 * job.cells.stored();
  const bool has_room = Spool::free_bytes() > copy_and_output;
  return job.origin == Origin::file && has_room ? Origin::costly : job.origin;
}

RowShape shape_of(const LargeJob& job, bool is_sparse, Origin origin) {
  const RowRange rows = job.own_rows();
  return {rows.size(), job.cells.columns(), is_sparse,
          job.cells.stored_before(rows.end) - job.cells.stored_before(rows.begin), origin};
}

int rank_or(const LargeJob& job, int assumed) {
  return static_cast<int>(std::min<std::int64_t>(
      {job.options.rank.value_or(assumed), job.cells.rows(), job.cells.columns()}));
}

MemoryPlan plan_for(const LargeJob& job, const RowShape& shape, const AlsSettings& settings,
                    const Room& room) {
  return precision_for(job.options) == Precision::float64
             ? plan_memory<double>(shape, settings, room)
             : plan_memory<float>(shape, settings, room);
}

/// Takes every stored cell to be known, and leaves room for the probe.
std::optional<MemoryPlan> cautious_plan(const LargeJob& job, const Room& room,
                                        std::int64_t host_bytes) {
  const std::int64_t stored = job.cells.stored();
  const RowShape shape =
      shape_of(job, takes_sparse_rows(job, job.cells.columns(), stored), origin_for(job));
  AlsSettings settings{.offsets = job.options.offsets, .step = step_of(for_one_model(job))};
  for (int& rank = settings.rank = rank_or(job, usual_rank); rank >= std::max(1, rank_or(job, 1));
       rank /= 2) {
    std::int64_t left = host_bytes - Probe::likely_bytes(job);
    if (stored <= too_many_to_refit) left -= kept_bytes(job, rank, left);
    try {
      return plan_for(job, shape, settings, within(job, room, left));
    } catch (const Error&) {
      continue;
    }
  }
  return std::nullopt;
}

/// Collective.
Plan plan_of_all(World& world, const Team& team, const MemoryPlan& own) {
  std::array counts{static_cast<double>(own.shards), static_cast<double>(team.size()),
                    own.residence == Residence::host ? 1.0 : 0.0,
                    own.residence == Residence::disk ? 1.0 : 0.0};
  world.sum(counts);
  const auto [shards, ranks, on_host, on_disk] = counts;
  const Streaming in_memory = on_host > 0 ? Streaming::host : Streaming::none;
  return {on_disk > 0 ? Streaming::disk : in_memory, static_cast<std::int64_t>(shards),
          static_cast<int>(ranks)};
}

template <class T>
DenseMatrix<double> widened(std::int64_t rows, std::int64_t width, const std::vector<T>& values) {
  return {rows, width, {values.begin(), values.end()}};
}

/// Moves the left factor of all processes to the first, and to disk if it is large.
template <class T>
void bring_left_home(const FactorJob& work, const SourceFit<T>& fit, LargeFactors& factors) {
  const LargeJob& job = work.job;
  World& world = job.world;
  const std::int64_t width = fit.right.columns;
  const std::int64_t bytes = job.cells.rows() * width * sizeof(T);
  auto lines =
      std::make_shared<SpooledArray<T>>(!world.is_first() || bytes <= work.host_bytes / left_share);
  if (world.is_first() && lines->is_held()) lines->held().reserve(job.cells.rows() * width);
  const std::int64_t at_once = 1 + job.band_values() / width;
  for (int process = 0; process < world.place().size; ++process) {
    const std::int64_t rows = job.share_of(process).size();
    for (std::int64_t first = 0; first < rows; first += at_once) {
      if (process == world.place().index) {
        const std::vector<T> own = fit.left(first, std::min(at_once, rows - first)).values;
        world.is_first() ? lines->append(own) : world.send(0, packed(own));
      } else if (world.is_first()) {
        lines->append(unpacked<std::vector<T>>(world.receive(process)));
      }
    }
  }
  factors.left = [lines, width](RowRange rows) {
    return widened(rows.size(), width, lines->read(rows.begin * width, rows.size() * width));
  };
}

template <class T>
LargeFactors fit_in(const FactorJob& work) {
  const LargeJob& job = work.job;
  const ScaledRows<T> source(job, work.facts, work.frame, work.left_out, origin_for(job));
  const Room room = within(job, measure_room(job.context, job.world, work.team), work.host_bytes);
  const MemoryPlan plan = plan_memory<T>(source.shape(), work.settings, room);
  const Plan of_all = plan_of_all(job.world, work.team, plan);
  if (work.on_plan) work.on_plan(of_all);

  const SourceFit<T> fit = fit_source<T>(job.context, job.world, work.team, source,
                                         {work.settings, plan, work.checkpoint});
  LargeFactors factors{.outcome = fit.outcome, .resumed_sweeps = fit.resumed_sweeps};
  if (job.world.is_first()) {
    factors.right = widened(fit.right.rows, fit.right.columns, fit.right.values);
  }
  bring_left_home(work, fit, factors);
  return factors;
}

}  // namespace

std::int64_t kept_bytes(const LargeJob& job, int rank, std::int64_t host_bytes) {
  const std::int64_t line = 8 * (std::int64_t{rank} + 2);
  return line * job.cells.columns() +
         std::clamp<std::int64_t>(host_bytes / left_share, 0, line * job.cells.rows());
}

Plan likely_plan(const LargeJob& job, const Team& team, std::int64_t host_bytes) {
  const Room room = measure_room(job.context, job.world, team);
  if (const auto plan = cautious_plan(job, room, host_bytes))
    return plan_of_all(job.world, team, *plan);
  // Only the survey can tell whether that was too cautious.
  const AlsSettings least{.rank = rank_or(job, 1), .offsets = job.options.offsets};
  return plan_of_all(job.world, team,
                     plan_for(job, shape_of(job, job.size().is_sparse, job.origin), least,
                              within(job, room, host_bytes)));
}

bool one_model_fits(const LargeJob& job) {
  const Room room{.host_bytes = job.host_bytes,
                  .disk_bytes = Spool::free_bytes(),
                  .processes = job.world.place().size};
  return cautious_plan(job, room, job.host_bytes - facts_bytes(job)).has_value();
}

LargeFactors fit_factors(const FactorJob& work) {
  return work.precision == Precision::float64 ? fit_in<double>(work) : fit_in<float>(work);
}

}  // namespace gapless
