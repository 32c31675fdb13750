#include "large/fill_in_place.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "complete/check_options.hpp"
#include "core/require.hpp"
#include "kernels/transfers.hpp"
#include "large/device_passes.hpp"
#include "large/low_rank_fill.hpp"
#include "scale/budget.hpp"
#include "survey/check_table.hpp"

namespace gapless {
namespace {

bool stays_on_device(const LargeJob& job, int ordinal) {
  // Of fewer cells the samples would be all, and an ordinary fill has more choices.
  constexpr std::int64_t few_cells = 1 << 22;
  const Context& context = job.context;
  const FillOptions& options = job.options;
  const bool is_plain = options.method == Method::als ||
                        (options.method == Method::automatic && (options.rank || options.ridge));
  const bool may_stay = context.device != DeviceKind::cpu && context.memory == 0 &&
                        (context.gpus.empty() || context.gpus == std::vector{ordinal});
  return is_plain && may_stay && is_one_model(job) && options.checkpoint.empty() &&
         job.cells.stored() > few_cells;
}

FilledInPlace fill_a_copy(const Context& context, const FillOptions& options,
                          const DeviceCells& cells, const std::optional<TimeAxis>& time) {
  FilledTable filled =
      fill(context, options, {.values = cells.band({0, cells.rows()}), .time = time});
  const auto upload = [&]<class T>(T* to) {
    const std::vector<T>& values = std::get<DenseMatrix<T>>(filled.values).values;
    cells.device().upload(to, values.data(), values.size() * sizeof(T));
  };
  std::visit(upload, cells.values());
  return {std::move(filled.summary), std::move(filled.model)};
}

FilledInPlace fill_staying(LargeJob job, const Team& team, const DeviceCells& cells, int ordinal) {
  check_options(job.options, job.table);
  // Left to choose, the search on a sample would shun a GPU for the time that it takes to start.
  if (cells.device().name() == gpu_name(ordinal)) {
    job.context.device = DeviceKind::cuda;
    job.context.gpus = {ordinal};
  }
  OneModel fitted = fit_one_model(
      job,
      {team, [&](const PlausibleRanges& ranges) { return survey_on_device(job, cells, ranges); },
       [&](const FactorJob& work) { return fit_on_device(work, cells); }});
  fill_on_device(*fitted.fills, cells);
  if (Transfers* transfers = cells.device().transfers()) transfers->finish();
  count_whole(job, fitted.summary);
  return {std::move(fitted.summary), std::move(fitted.model)};
}

}  // namespace

FilledInPlace fill_in_place_on(const Context& context, const Team& team, const FillOptions& options,
                               const GpuTable& table) {
  require_option(!options.level, "a fill in place has no room for intervals; use `fill`");
  const auto hollow = [&]<class T>(const T* /*cells*/) -> Matrix {
    return DenseMatrix<T>{table.rows, table.columns};
  };
  const Table layout{.values = std::visit(hollow, table.cells), .time = table.time};
  check_hollow_layout(layout);
  const DeviceCells cells(*team.front(), table.cells, table.rows, table.columns);
  // Samples are the host's work, which soon takes longer than the device's.
  constexpr std::int64_t small_samples = std::int64_t{320} << 20;
  const LargeJob job{.context = context,
                     .options = options,
                     .table = layout,
                     .cells = cells,
                     .world = lone_world(),
                     .host_bytes = host_budget(context),
                     .sizing_bytes = small_samples};
  return stays_on_device(job, table.gpu.ordinal) ? fill_staying(job, team, cells, table.gpu.ordinal)
                                                 : fill_a_copy(context, options, cells, table.time);
}

FilledInPlace fill_in_place(const Context& context, const FillOptions& options,
                            const GpuTable& table) {
  Team team;
  team.push_back(open_gpu(table.gpu.ordinal));
  team.front()->transfers()->await(table.gpu.stream);
  return fill_in_place_on(context, team, options, table);
}

}  // namespace gapless
