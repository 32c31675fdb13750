// The rank that holds 99% of a table's energy is defined by the singular values of the whole table.
// Zeros in the holes would add many of their own, so it is found from fits to the known cells.
#include <algorithm>
#include <cmath>

#include "backends/open_device.hpp"
#include "complete/screening.hpp"
#include "gapless/inspect.hpp"
#include "lowrank/completion.hpp"

namespace gapless {
namespace {

constexpr double omega = 0.01;
constexpr int highest_rank = 64;
constexpr std::int64_t most_columns = 1000;
constexpr std::int64_t most_known = 300'000;

/// `count` of the lines that have a known cell, in rising order. They are spread evenly, unless the
/// table is so sparse that only the fullest lines have cells in common.
std::vector<std::int64_t> chosen_lines(const std::vector<std::int64_t>& known, std::int64_t count,
                                       bool is_sparse) {
  std::vector<std::int64_t> lines;
  for (std::int64_t line = 0; line < std::ssize(known); ++line) {
    if (known[line] > 0) lines.push_back(line);
  }
  const std::int64_t used = std::ssize(lines);
  if (used <= count) return lines;
  if (is_sparse)
    std::ranges::stable_sort(lines, std::greater{}, [&](auto line) { return known[line]; });
  for (std::int64_t at = 0; !is_sparse && at < count; ++at) lines[at] = lines[at * used / count];
  lines.resize(count);
  std::ranges::sort(lines);
  return lines;
}

Table sample_of(const Table& table, const Profile& profile) {
  constexpr double sparse_density = 0.05;
  const double density = static_cast<double>(profile.all.count()) /
                         static_cast<double>(profile.used_rows * profile.used_columns);
  const bool is_sparse = density < sparse_density;
  std::vector<std::int64_t> counts(profile.columns.size());
  std::ranges::transform(profile.columns, counts.begin(), &Moments::count);
  const std::int64_t wanted_columns = std::max(most_columns, most_known / profile.used_rows);
  const std::vector<std::int64_t> columns = chosen_lines(counts, wanted_columns, is_sparse);
  std::vector<std::int32_t> places(counts.size(), -1);
  for (std::int32_t place = 0; place < std::ssize(columns); ++place) places[columns[place]] = place;

  const double per_row = density * static_cast<double>(columns.size());
  const auto wanted_rows = std::llround(most_known / std::max(per_row, double{highest_rank} / 4));
  SparseMatrix cells{0, std::ssize(columns), {0}};
  std::optional<TimeAxis> axis = table.time ? std::optional(TimeAxis{}) : std::nullopt;
  const KnownCells known(table);
  for (const std::int64_t row : chosen_lines({profile.row_counts.begin(), profile.row_counts.end()},
                                             wanted_rows, is_sparse)) {
    if (std::ssize(cells.values) > 2 * most_known) break;
    known.for_row(row, [&](std::int64_t column, double value) {
      if (places[column] < 0) return;
      cells.column_indices.push_back(places[column]);
      cells.values.push_back(value);
    });
    cells.row_starts.push_back(std::ssize(cells.values));
    ++cells.rows;
    if (axis) axis->times.push_back(table.time->times[row]);
  }
  return {.values = std::move(cells), .time = std::move(axis)};
}

/// The share of its cells that a matrix of `rank` cannot fit, however they are chosen.
double share_unfitted(const Profile& profile, double cells, int rank) {
  return 1 - rank * static_cast<double>(profile.used_rows + profile.used_columns - rank) / cells;
}

class EnergyLeft {
 public:
  EnergyLeft(const Job& sample, const Profile& whole)
      : sample_(sample.profile),
        whole_(whole),
        device_(open_device(sample.context, 0)),
        completion_(sample.context, *device_, of_unit_size(sample)) {}

  /// How far a fit to the sample's cells flatters that to all cells of the table.
  [[nodiscard]] double flattery(int rank) const {
    const double all = static_cast<double>(whole_.used_rows * whole_.used_columns);
    const double of_sample =
        share_unfitted(sample_, static_cast<double>(sample_.all.count()), rank);
    return of_sample > 0 ? share_unfitted(whole_, all, rank) / of_sample : HUGE_VAL;
  }

  bool is_small_at(int rank) {
    const AlsSettings settings{.rank = rank,
                               .ridge = 0.02,
                               .tolerance = 1e-3,
                               .max_sweeps = 20,
                               .step = AlsStep::iterative};
    LowRankFit fit = completion_.fit(settings, start_ ? &*start_ : nullptr);
    start_ = std::move(fit.factors);
    return flattery(rank) * std::pow(fit.outcome.residual, 2) <= omega;
  }

 private:
  static SparseMatrix of_unit_size(const Job& sample) {
    const Moments& all = sample.profile.all;
    const double size =
        std::hypot(all.mean(), std::sqrt(all.scatter() / static_cast<double>(all.count())));
    SparseMatrix cells = std::get<SparseMatrix>(sample.table.values);
    for (double& value : cells.values) value /= size > 0 ? size : std::max(all.max(), -all.min());
    return cells;
  }

  const Profile& sample_;
  const Profile& whole_;
  std::unique_ptr<Device> device_;
  Completion<float> completion_;
  std::optional<Factors> start_;
};

}  // namespace

std::optional<OmegaRank> omega_rank(const Context& context, const Table& table) {
  const Profile whole = profile_of(context, table);
  if (whole.all.count() == 0) return std::nullopt;
  const Table cells = sample_of(table, whole);
  Job given({.device = DeviceKind::cpu,
             .threads = context.threads,
             .seed = context.seed,
             .should_stop = context.should_stop},
            cells);
  if (given.profile.all.count() == 0) return OmegaRank{0, true};
  Warnings unheard;
  const Screening screening(given, plausible_ranges(given.context, cells, given.profile), unheard);
  const Job& sample = screening.job();
  if (sample.profile.all.is_constant() && sample.profile.all.max() == 0) return OmegaRank{0};

  EnergyLeft energy(sample, whole);
  const auto full_rank = std::min(whole.used_rows, whole.used_columns);
  constexpr double most_flattery = 3;
  int limit = 0;
  while (limit < std::min<std::int64_t>(highest_rank, full_rank - 1) &&
         energy.flattery(limit + 1) <= most_flattery) {
    ++limit;
  }
  int too_low = 0;
  int enough = limit + 1;
  while (enough - too_low > 1) {
    const int rank = enough > limit ? std::clamp(2 * too_low, 1, limit) : (too_low + enough) / 2;
    (energy.is_small_at(rank) ? enough : too_low) = rank;
  }
  return OmegaRank{enough, enough > limit && enough < full_rank};
}

}  // namespace gapless
