#include "large/facts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "complete/screening.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "large/packet.hpp"
#include "survey/corrupt_steps.hpp"
#include "survey/structure.hpp"
#include "survey/wild_cells.hpp"

namespace gapless {

void members_of(Facts& facts, auto& visit) {
  visit(facts.profile.row_counts, facts.profile.columns, facts.set_aside, facts.corrupt_rows,
        facts.sized_rows, facts.fingerprint);
}

namespace {

void add_if_fullest(std::vector<SizedRow>& rows, const SizedRow& row) {
  const auto place = std::ranges::lower_bound(rows, row.exponent, {}, &SizedRow::exponent);
  if (place == rows.end() || place->exponent != row.exponent) {
    rows.insert(place, row);
  } else if (row.known > place->known) {
    *place = row;
  }
}

/// A sum over the cells, so that it is the same however they are cut into bands.
std::uint64_t fingerprint_of(const Table& band, std::int64_t first_row) {
  const KnownCells known(band);
  std::uint64_t sum = 0;
  for (std::int64_t row = 0; row < known.rows(); ++row) {
    const Random places(first_row + row,
                        band.time ? std::bit_cast<std::uint64_t>(band.time->times[row]) : 0);
    sum += places.bits(0);
    known.for_row(row, [&](std::int64_t column, double value) {
      sum += places.bits(places.bits(column + 1) ^ std::bit_cast<std::uint64_t>(value));
    });
  }
  return sum;
}

/// Checkpoints store this. A new option may be added only at the end, and only if it is given.
std::uint64_t fingerprint_of(const LargeJob& job) {
  const FillOptions& options = job.options;
  std::uint64_t hash = job.context.seed;
  const auto add = [&]<class T>(const T& value) {
    double number = 0;
    if constexpr (requires { value.has_value(); }) {
      number = value ? static_cast<double>(*value) : unlimited;
    } else {
      number = static_cast<double>(value);
    }
    hash = Random(hash, 0).bits(std::bit_cast<std::uint64_t>(number));
  };
  const auto add_all = [&](const auto&... values) { (add(values), ...); };
  add_all(job.cells.columns(), options.method, options.effort, options.period_steps,
          options.period_seconds, options.rank, options.ridge, options.offsets, options.precision,
          options.tolerance, options.solver_step, options.parts, options.partition, options.hashes,
          options.batch, options.epochs, options.min, options.max, options.max_gap_steps,
          options.max_gap_seconds);
  return hash;
}

Facts facts_of_band(const LargeJob& job, const Context& context, const Table& band,
                    std::int64_t first_row, const PlausibleRanges& ranges) {
  Job given(context, band, profile_of(context, band, job.table.column_labels));
  Warnings unheard;
  const Screening screening(given, ranges, unheard);
  Facts facts{screening.job().profile, screening.set_aside()};
  if (!facts.set_aside.empty())
    facts.corrupt_rows = corrupt_steps(context, band, given.profile, ranges);
  for (Cell& cell : facts.set_aside) cell.row += first_row;
  for (std::int64_t& row : facts.corrupt_rows) row += first_row;
  if (!band.time)
    facts.sized_rows = sized_rows(row_sizes(screening.job()), facts.profile, first_row);
  if (!job.options.checkpoint.empty()) facts.fingerprint = fingerprint_of(band, first_row);
  return facts;
}

/// `later` is of the rows that follow.
void extend(Facts& facts, const Facts& later) {
  const auto append = [](auto& items, const auto& more) {
    items.insert(items.end(), more.begin(), more.end());
  };
  append(facts.profile.row_counts, later.profile.row_counts);
  append(facts.set_aside, later.set_aside);
  append(facts.corrupt_rows, later.corrupt_rows);
  for (std::size_t column = 0; column < later.profile.columns.size(); ++column) {
    facts.profile.columns[column].merge(later.profile.columns[column]);
  }
  for (const SizedRow& row : later.sized_rows) add_if_fullest(facts.sized_rows, row);
  facts.fingerprint += later.fingerprint;
}

}  // namespace

std::vector<SizedRow> sized_rows(const std::vector<double>& sizes, const Profile& profile,
                                 std::int64_t first_row) {
  std::vector<SizedRow> rows;
  for (std::int64_t row = 0; row < std::ssize(sizes); ++row) {
    if (sizes[row] == 0) continue;
    add_if_fullest(rows, {std::llround(sizes[row]), profile.row_counts[row], first_row + row});
  }
  return rows;
}

std::int64_t facts_bytes(const LargeJob& job) {
  const std::int64_t wanted = job.wanted ? std::ssize(*job.wanted) : 0;
  return 20 * job.cells.rows() + 256 * job.cells.columns() + 64 * wanted;
}

Facts facts_of(const LargeJob& job, const PlausibleRanges& ranges) {
  Facts facts;
  facts.profile.columns.resize(job.cells.columns());
  facts.profile.row_counts.reserve(job.cells.rows());
  job.for_bands("surveying", job.bands_of(job.own_rows()),
                [&](const Context& context, RowRange rows, const Table& band) {
                  return [&, own = facts_of_band(job, context, band, rows.begin, ranges)] {
                    extend(facts, own);
                  };
                });
  World& world = job.world;
  if (!world.is_first()) world.send(0, packed(facts));
  for (int other = 1; world.is_first() && other < world.place().size; ++other) {
    extend(facts, unpacked<Facts>(world.receive(other)));
  }
  broadcast(world, facts);

  sum_up(facts.profile);
  facts.fingerprint += fingerprint_of(job);
  require_known_value(facts.profile);
  return facts;
}

void warn_of_set_aside(const LargeJob& job, const Facts& facts, Warnings& warnings) {
  warn_of_corrupt_steps(job.table, facts.corrupt_rows, warnings);
  std::vector<Cell> wild = facts.set_aside;
  std::erase_if(
      wild, [&](Cell cell) { return std::ranges::binary_search(facts.corrupt_rows, cell.row); });
  warn_of_wild_cells(
      job.table, wild, [&](const Cell& cell) { return job.cells.at(cell); }, warnings);
}

ColumnLinks links_of(const LargeJob& job, const Profile& profile) {
  ColumnLinks links(profile);
  for (const RowRange rows : job.bands_of({0, job.cells.rows()})) {
    if (links.is_one_block()) break;
    check_stop(job.context);
    links.add({job.cells.band(rows)});
  }
  return links;
}

std::vector<Cell> cells_in(std::span<const Cell> cells, RowRange rows) {
  std::vector<Cell> found(std::ranges::lower_bound(cells, rows.begin, {}, &Cell::row),
                          std::ranges::lower_bound(cells, rows.end, {}, &Cell::row));
  for (Cell& cell : found) cell.row -= rows.begin;
  return found;
}

}  // namespace gapless
