#include "large/large_job.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <tuple>
#include <utility>

#include "complete/check_options.hpp"
#include "complete/results.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/require.hpp"
#include "gapless/devices.hpp"
#include "large/cap_advice.hpp"
#include "large/fit_factors.hpp"
#include "large/low_rank_fill.hpp"
#include "large/packet.hpp"
#include "large/tile_grid.hpp"
#include "large/tiled_fill.hpp"
#include "scale/plan.hpp"

namespace gapless {
namespace {

/// Whether the whole table can be streamed through the solver of one low-rank model.
bool can_stream(const LargeJob& job) {
  const FillOptions& options = job.options;
  const bool has_streaming_solver =
      options.method == Method::als || options.method == Method::sgd ||
      (options.method == Method::automatic && (!job.table.time || names_low_rank_setting(options)));
  const bool needs_whole_series = job.is_turned || options.max_gap_steps || options.max_gap_seconds;
  return has_streaming_solver && !needs_whole_series;
}

/// Collective. On so few cells the search is most of the work, and one rank would do it alone
/// anyway. An ordinary fill then takes little longer, and has all its choices.
bool suits_an_ordinary_fill(const LargeJob& job) {
  constexpr std::int64_t few_values = 4'000'000;
  const FillOptions& options = job.options;
  const bool searches =
      leaves_part_count_open(options) || (is_one_model(job) && !options.rank && !options.ridge);
  bool suits = searches && job.cells.stored() <= few_values && fits_in_one_tile(job);
  broadcast(job.world, suits);
  return suits;
}

Parting parting_for(const LargeJob& job) {
  const Parting asked{job.options.parts.value_or(1)};
  const TileGrid grid = likely_grid(job, asked);
  job.tell(plan_of(job, grid));
  if (leaves_part_count_open(job.options)) return parting_on_a_sample(job);
  if (grid.size() <= asked.count || !can_stream(job)) return asked;
  // The parts would be cut further. One model keeps all cells together, unless parts do help.
  const Parting best = parting_on_a_sample(job);
  return best.sampled > 0 && best.count == 1 ? best : asked;
}

LargeFill fill_by_best_path(const LargeJob& job) {
  if (suits_an_ordinary_fill(job)) return fill_by_tiles(job, {.count = Parting::left_to_the_tile});
  if (is_one_model(job)) return fill_by_one_model(job);
  Parting parting;
  if (job.world.is_first()) parting = parting_for(job);
  broadcast(job.world, parting);
  if (parting.count > 1 || !can_stream(job)) return fill_by_tiles(job, parting);
  LargeFill result = fill_by_one_model(job);
  if (job.options.parts) warn_of_forgone_parts(*job.options.parts, result.summary.warnings);
  return result;
}

bool seems_to_fit(const LargeJob& job) {
  if (is_one_model(job)) return one_model_fits(job);
  try {
    likely_grid(job, {job.options.parts.value_or(1)});
    return true;
  } catch (const Shortage&) {
    return false;
  }
}

bool exceeds_the_gpu(const LargeJob& job) {
  const Context& context = job.context;
  if (context.device == DeviceKind::cpu) return false;
  const std::int64_t needed = resident_bytes(job.size(), job.options, false);
  if (context.memory > 0 && needed > context.memory) return true;
  constexpr std::int64_t any_gpu = std::int64_t{4} << 30;
  if (needed <= any_gpu) return false;
  return std::ranges::any_of(list_devices().gpus,
                             [&](const GpuInfo& gpu) { return needed > gpu.memory_bytes; });
}

void check_whole_fits(const LargeJob& job) {
  const std::int64_t cells = job.cells.rows() * job.cells.columns();
  if (job.size().is_sparse) check_proportion(cells, job.cells.stored());
}

}  // namespace

void LargeJob::tell(const Plan& plan) const {
  const auto figures = [](const Plan& any) {
    return std::tie(any.streaming, any.shards, any.ranks, any.row_groups, any.column_groups);
  };
  if (!world.is_first() || (told_plan && figures(*told_plan) == figures(plan))) return;
  told_plan = plan;
  if (options.on_plan) options.on_plan(plan);
}

TableSize LargeJob::size() const {
  TableSize size = size_of(table);
  size.stored = cells.stored();
  return size;
}

int LargeJob::ranks() const {
  return std::max(1, static_cast<int>(context.gpus.size())) * world.place().size;
}

std::int64_t LargeJob::band_values() const {
  // Each band has moments for every column, which its values should outweigh.
  const std::int64_t worth_it = std::min(16 * cells.columns(), sizing_bytes / 128);
  return std::max(worth_it, std::clamp<std::int64_t>(sizing_bytes / 1024, 1 << 12, 1 << 20));
}

std::int64_t LargeJob::output_values() const {
  return std::clamp<std::int64_t>(std::min(sizing_bytes, host_bytes) / 256, 1 << 12, 1 << 24);
}

RowRange LargeJob::share(int index, int count) const {
  const auto first_row = [&](int number) {
    const std::int64_t before = (cells.stored() + cells.rows()) * number / count;
    const auto rows = std::views::iota(0, static_cast<std::int32_t>(cells.rows()));
    const auto is_before = [&](auto row) { return cells.stored_before(row) + row < before; };
    return std::ranges::partition_point(rows, is_before) - rows.begin();
  };
  return {first_row(index), first_row(index + 1)};
}

std::vector<RowRange> LargeJob::bands_of(RowRange rows) const {
  std::vector<RowRange> bands;
  for (std::int64_t row = rows.begin; row < rows.end; row = bands.back().end) {
    bands.push_back({row, std::min(rows.end, cells.band_from(row, band_values()).end)});
  }
  return bands;
}

Table LargeJob::with_times(Matrix values, RowRange rows) const {
  Table part{std::move(values)};
  if (table.time) {
    const auto times = table.time->times.begin();
    part.time = {{times + rows.begin, times + rows.end}, table.time->is_clock};
  }
  return part;
}

void LargeJob::for_bands(
    std::string_view stage, std::span<const RowRange> bands,
    const std::function<Collect(const Context&, RowRange, const Table&)>& task) const {
  const int threads = thread_count(context);
  const std::int64_t band_bytes = 24 * band_values() + 160 * cells.columns();
  const std::int64_t at_once =
      std::clamp<std::int64_t>(host_bytes / 2 / band_bytes, 1, 2 * threads);
  const Context alone{.device = DeviceKind::cpu, .threads = 1, .seed = context.seed};
  for (std::int64_t done = 0; done < std::ssize(bands); done += at_once) {
    report_progress(context, stage, static_cast<double>(done) / std::ssize(bands));
    std::vector<Collect> collects(std::min(at_once, std::ssize(bands) - done));
    parallel_for(threads, std::ssize(collects), [&](std::int64_t index) {
      const RowRange rows = bands[done + index];
      collects[index] = task(alone, rows, with_times(cells.band(rows), rows));
    });
    for (const Collect& collect : collects) {
      if (collect) collect();
    }
  }
}

std::int64_t sizing_bytes(const Context& context, World& world) {
  constexpr std::uint64_t plenty = std::uint64_t{1} << 33;
  const std::uint64_t free = free_host_bytes() / world.local_place().size;
  auto bytes = static_cast<double>(std::min(plenty, std::bit_floor(free)));
  if (context.memory > 0) bytes = std::min<double>(context.memory, std::min(plenty, free));
  return static_cast<std::int64_t>(std::ranges::min(world.collect(std::span(&bytes, 1))));
}

bool is_one_model(const LargeJob& job) {
  return can_stream(job) && !may_split(job.options);
}

bool is_large(const LargeJob& job) {
  require_option(job.context.memory >= 0, "--memory must not be negative");
  if (job.ranks() > 1 || !job.options.checkpoint.empty() || job.origin != Origin::memory)
    return true;
  // Beyond this, the few serial passes of a resident fill take longer than the fit.
  constexpr std::int64_t vast = std::int64_t{1} << 31;
  if (job.cells.stored() > vast && is_one_model(job)) return true;
  return resident_bytes(job.size(), job.options, !job.wanted) > job.host_bytes ||
         exceeds_the_gpu(job);
}

LargeFill fill_large(const LargeJob& job) {
  check_options(job.options, job.table);
  if (job.wanted) {
    check_wanted(job.table, *job.wanted);
  } else {
    check_whole_fits(job);
  }
  LargeFill result;
  try {
    result = fill_by_best_path(job);
  } catch (const Shortage& shortage) {
    advise_a_cap(job, shortage, seems_to_fit);
    throw;
  }
  count_whole(job, result.summary);
  if (job.wanted) {
    count_answers(result.answers, result.summary);
    warn_of_fallbacks(result.summary);
  }
  return result;
}

void count_whole(const LargeJob& job, FillSummary& summary) {
  summary.rows = job.cells.rows();
  summary.columns = job.cells.columns();
  summary.unfilled = summary.rows * summary.columns - summary.known - summary.filled;
}

}  // namespace gapless
