#include "large/sample.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "complete/als_search.hpp"
#include "core/part_of.hpp"
#include "core/random.hpp"
#include "large/packet.hpp"
#include "large/parting.hpp"
#include "lowrank/layout.hpp"
#include "scale/checkpoint.hpp"
#include "survey/check_table.hpp"
#include "survey/known_cells.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

constexpr std::uint64_t run_stream = 0x6c61'7267'6500;
constexpr std::uint64_t column_stream = run_stream + 1;

/// One run at random in each of some equal stretches. Together they hold about `share` of the rows.
std::vector<RowRange> sampled_runs(const LargeJob& job, double share, std::int64_t most_runs) {
  const std::int64_t rows = job.cells.rows();
  const auto wanted = std::clamp<std::int64_t>(std::llround(share * rows), 1, rows);
  const std::int64_t count = std::min(most_runs, wanted);
  const Random random(job.context.seed, run_stream);
  std::vector<RowRange> runs;
  for (std::int64_t run = 0; run < count; ++run) {
    const RowRange stretch{rows * run / count, rows * (run + 1) / count};
    const std::int64_t length =
        std::clamp<std::int64_t>(std::llround(share * stretch.size()), 1, stretch.size());
    const std::int64_t room = stretch.size() - length;
    const bool is_latest = job.table.time && run + 1 == count;
    const std::int64_t first = stretch.begin + (is_latest ? room : random.bits(run) % (room + 1));
    for (const RowRange band : job.bands_of({first, first + length})) runs.push_back(band);
  }
  return runs;
}

/// The largest singular value of pure noise on the known cells, which a ridge has to erase.
double noise_size(double rows, double columns, double known) {
  return std::sqrt(known / rows) + std::sqrt(known / columns);
}

SampledSettings search(const LargeJob& job, const Facts& facts) {
  const Profile& profile = facts.profile;
  const auto known = static_cast<double>(profile.all.count());
  const bool is_dense =
      suits_dense_layout(job.cells.rows(), job.cells.columns(), profile.all.count());
  const double affordable = static_cast<double>(job.sizing_bytes) / (is_dense ? 160 : 240);
  const double share = std::min(1.0, std::clamp(affordable, 2e4, is_dense ? 2e6 : 4e6) / known);
  // Of all samples of its size, a square one can show the highest rank.
  const double tallness = static_cast<double>(job.cells.rows()) / job.cells.columns();
  const double column_share = std::clamp(std::sqrt(share * tallness), share, 1.0);
  const Table sample = sample_block(job, facts.set_aside, share / column_share, column_share);

  const FillOptions options = for_a_sample(for_one_model(job));
  Context context = part_of(job.context, "choosing settings on a sample", {0, 1}, 1);
  const FillSummary found = fill_resident(context, options, sample, {}).summary;
  const LowRankSummary chosen = found.low_rank.value_or(LowRankSummary{});

  const double growth = noise_size(profile.used_rows, profile.used_columns, known) /
                        noise_size(found.rows, found.columns, found.known);
  const double ridge = share < 1 ? two_digits(chosen.ridge * std::sqrt(growth)) : chosen.ridge;
  return {options.rank.value_or(chosen.rank), options.ridge.value_or(ridge),
          share < 1 ? found.known : 0};
}

}  // namespace

FillOptions for_a_sample(FillOptions options) {
  if (options.method == Method::automatic) options.method = Method::als;
  options.level = options.period_steps = options.period_seconds = std::nullopt;
  return options;
}

Table sample_block(const LargeJob& job, std::span<const Cell> left_out, double row_share,
                   double column_share) {
  const Random random(job.context.seed, column_stream);
  std::vector<std::int32_t> places(job.cells.columns(), -1);
  SparseMatrix sample{.row_starts = {0}};
  for (std::size_t column = 0; column < places.size(); ++column) {
    const bool is_kept = random.uniform(column) < column_share || column == 0;
    if (is_kept) places[column] = static_cast<std::int32_t>(sample.columns++);
  }

  Matrix cells = sample;
  const auto pick = [&](const Context& /*context*/, RowRange band_rows, const Table& band) {
    check_table(band);
    const std::vector<Cell> set_aside = cells_in(left_out, band_rows);
    const KnownCells known(band, set_aside);
    SparseMatrix part = sample;
    for (; part.rows < known.rows(); ++part.rows) {
      known.for_row(part.rows, [&](std::int64_t column, double value) {
        if (places[column] < 0) return;
        part.column_indices.push_back(places[column]);
        part.values.push_back(value);
      });
      part.row_starts.push_back(std::ssize(part.values));
    }
    return [&, picked = Matrix(std::move(part))] { append_rows(cells, picked); };
  };
  job.for_bands("sampling", sampled_runs(job, row_share, 2048), pick);

  const auto& picked = std::get<SparseMatrix>(cells);
  if (!suits_dense_layout(picked.rows, picked.columns, std::ssize(picked.values)))
    return {std::move(cells)};
  return {to_dense<double>(picked)};
}

RowSample sample_rows(const LargeJob& job, std::int64_t values) {
  const double share = static_cast<double>(values) / (job.cells.stored() + job.cells.rows());
  RowSample sample;
  const std::vector<RowRange> runs = sampled_runs(job, share, job.table.time ? 8 : 512);
  job.for_bands("sampling", runs,
                [&](const Context& /*context*/, RowRange rows, const Table& band) {
                  return [&, rows, cells = band.values] {
                    sample.rows.empty() ? void(sample.table.values = cells)
                                        : append_rows(sample.table.values, cells);
                    for (std::int64_t row = rows.begin; row < rows.end; ++row)
                      sample.rows.push_back(row);
                  };
                });
  sample.table.column_labels = job.table.column_labels;
  if (const auto& axis = job.table.time) {
    TimeAxis& own = sample.table.time.emplace(TimeAxis{{}, axis->is_clock});
    for (const std::int64_t row : sample.rows) own.times.push_back(axis->times[row]);
  }
  return sample;
}

SampledSettings settings_on_a_sample(const LargeJob& job, const Facts& facts,
                                     Checkpointing& checkpoint) {
  if (job.options.rank && job.options.ridge) return {*job.options.rank, *job.options.ridge};
  SampledSettings settings;
  if (job.world.is_first()) {
    std::vector<double>& memo = checkpoint.memo;
    if (!checkpoint.path.empty()) memo = saved_memo(checkpoint);
    require_sound_checkpoint(memo.size() < 3 ||
                             (memo[0] >= 0 &&
                              memo[0] <= job.options.rank.value_or(job.options.max_rank) &&
                              memo[1] >= 0));
    settings = memo.size() < 3
                   ? search(job, facts)
                   : SampledSettings{static_cast<int>(memo[0]), memo[1], std::llround(memo[2])};
    memo = {static_cast<double>(settings.rank), settings.ridge,
            static_cast<double>(settings.known)};
  }
  broadcast(job.world, settings);
  return settings;
}

}  // namespace gapless
