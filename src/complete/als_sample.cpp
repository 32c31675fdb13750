#include "complete/als_sample.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gapless {
namespace {

constexpr double least_sampled_cells = 250'000;
constexpr double cells_per_column_unknown = 100;
constexpr double largest_share = 1.0 / 3;
constexpr std::uint64_t sample_stream = 0x7361'6d70'6c65;

Table sample_of_rows(const Job& job, double share) {
  const KnownCells known(job.table);
  const Random random(job.context.seed, sample_stream);
  SparseMatrix cells{0, known.columns(), {0}};
  for (std::int64_t row = 0; row < known.rows(); ++row) {
    if (random.uniform(row) >= share) continue;
    known.for_row(row, [&](std::int64_t column, double value) {
      cells.column_indices.push_back(static_cast<std::int32_t>(column));
      cells.values.push_back(value);
    });
    cells.row_starts.push_back(std::ssize(cells.values));
    ++cells.rows;
  }
  return {.values = std::move(cells)};
}

}  // namespace

std::optional<AlsCandidate> search_on_sample(AlsTrials& trials, const AlsSearch& search,
                                             const FillOptions& options) {
  const AlsSetup& setup = trials.setup();
  const Job& job = setup.job;
  const double unknowns = static_cast<double>(setup.frame.columns.size()) *
                          options.rank.value_or(search.highest_rank());
  const double share = std::max(least_sampled_cells, cells_per_column_unknown * unknowns) /
                       static_cast<double>(job.profile.all.count());
  const bool is_plain = setup.solver.method == Method::als && setup.solver.partition.parts == 1;
  if (!is_plain || job.table.time || options.ridge || share > largest_share) return std::nullopt;

  const Table table = sample_of_rows(job, share);
  Job sample(job.context, table);
  sample.limits = job.limits;
  const Trials hidden = draw_trials(sample, Purpose::choosing);
  if (hidden.empty()) return std::nullopt;
  Scaling scaling = setup.frame.scaling;
  scaling.rows = row_scaling_of(sample, scaling.rows.treatment, scaling.scales);
  const Frame frame(sample, std::move(scaling));
  const AlsSetup sample_setup{sample, frame, setup.device, setup.precision};
  AlsTrials held(without_progress(job.context), sample_setup, hidden);
  AlsSearch on_sample(sample_setup, options);
  on_sample.use(search.first_guess().step);
  const AlsCandidate chosen = on_sample.run(held, unlimited);

  // The errors grow with the rows, and the size of balanced factors with their square root.
  const AlsSettings settings = search.rough_settings(
      chosen.settings.rank, chosen.settings.ridge / std::sqrt(share), chosen.loss);
  // A small ridge needs a warm start, and only a near fit has a small ridge.
  constexpr double near_fit = 0.1;
  return chosen.loss < near_fit ? search.descend_to(trials, settings) : trials.evaluate({settings});
}

}  // namespace gapless
