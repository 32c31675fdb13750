#include "large/tiled_fill.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <future>
#include <utility>

#include "complete/results.hpp"
#include "core/parallel.hpp"
#include "core/part_of.hpp"
#include "core/random.hpp"
#include "large/facts.hpp"
#include "large/journal.hpp"
#include "large/packet.hpp"
#include "large/sample.hpp"
#include "large/tile_fill.hpp"
#include "large/tile_fills.hpp"
#include "scale/budget.hpp"
#include "survey/wording.hpp"

namespace gapless {
namespace {

/// What a tile keeps depends on the results that are asked for.
std::uint64_t fingerprint_of(const LargeJob& job, const Facts& facts) {
  std::uint64_t hash = Random(facts.fingerprint, job.wanted ? 1 : 0)
                           .bits(std::bit_cast<std::uint64_t>(job.options.level.value_or(0)));
  for (const Cell& cell : job.wanted.value_or(std::span<const Cell>())) {
    hash = Random(hash, cell.row).bits(cell.column);
  }
  return hash;
}

/// A cell in a row or column that the table lacks goes with its first.
std::vector<std::vector<std::int64_t>> wanted_by_tile(const LargeJob& job, const TileGrid& grid) {
  std::vector<std::vector<std::int64_t>> lists(grid.size());
  for (std::int64_t index = 0; job.wanted && index < std::ssize(*job.wanted); ++index) {
    const auto [row, column] = (*job.wanted)[index];
    const RowRange tiles = grid.tiles_at({row == Cell::unseen ? 0 : grid.rows.place(row),
                                          column == Cell::unseen ? 0 : grid.columns.place(column)});
    for (std::int64_t tile = tiles.begin; tile < tiles.end; ++tile) lists[tile].push_back(index);
  }
  return lists;
}

/// A model has all columns, so it is made from the latest steps, or else from a sample of rows.
FilledCells model_from_a_sample(const LargeJob& job, const Profile& profile, Warnings& warnings) {
  const std::int64_t height = rows_in_a_tile(job);
  Table sample;
  if (job.table.time) {
    std::int64_t end = job.cells.rows();
    while (profile.row_counts[end - 1] == 0) --end;
    const RowRange rows{std::max<std::int64_t>(0, end - height), end};
    sample = job.with_times(job.cells.band(rows), rows);
    sample.column_labels = job.table.column_labels;
  } else {
    sample = sample_rows(job, values_in_a_tile(job)).table;
  }
  const Context context = part_of(job.context, "making the model", {0, 1}, 1);
  const Profile sampled = profile_of(context, sample);
  const Mentions lost(job.cells.columns(), [&](std::int64_t column) {
    return profile.columns[column].count() > 0 && sampled.columns[column].count() == 0;
  });
  if (lost.any()) {
    warnings.push_back("the saved model is made from " + counted(row_count(sample.values), "row") +
                       " with no known value in " + lost.text("column", job.table.column_labels) +
                       ", so it knows nothing of those; more --memory gives it more rows");
  }
  return fill_resident(context, job.options, sample, {});
}

class TiledFill {
 public:
  explicit TiledFill(const LargeJob& job)
      : job_(job),
        world_(job.world),
        own_ranks_(std::max<std::int64_t>(1, std::ssize(job.context.gpus))) {}

  LargeFill run(const Parting& parting) {
    if (world_.is_first()) job_.tell(plan_of(job_, likely_grid(job_, parting)));
    Facts facts = facts_of(job_, {});
    Job whole(job_.context, job_.table, std::move(facts.profile));
    whole.limits = limits_of(job_.options, job_.table, whole.profile);
    if (world_.is_first()) begin(parting, fingerprint_of(job_, facts));
    broadcast(world_, grid_);
    broadcast(world_, pending_);
    if (!world_.is_first()) wanted_ = wanted_by_tile(job_, grid_);

    std::optional<FilledCells> sampled;
    job_.tell(plan());
    const bool needs_sample = job_.wants_model && (grid_.size() > 1 || pending_.empty());
    if (world_.is_first() && needs_sample)
      sampled = model_from_a_sample(job_, whole.profile, warnings_);
    const std::int64_t ranks = plan().ranks;
    for (std::int64_t done = 0; done < std::ssize(pending_); done += ranks) take_round(whole, done);
    if (!world_.is_first()) return {};
    return conclude(whole, std::move(sampled));
  }

 private:
  [[nodiscard]] Plan plan() const { return plan_of(job_, grid_); }

  /// Takes up a checkpoint's grid and tiles, and lists the tiles that are left.
  void begin(const Parting& parting, std::uint64_t fingerprint) {
    std::optional<World::Bytes> saved;
    if (!job_.options.checkpoint.empty()) {
      saved = journal_.emplace(job_.options.checkpoint, fingerprint).grid();
    }
    grid_ = saved ? unpacked<TileGrid>(*saved) : grid_for(job_, parting);
    require_sound_checkpoint(!saved || grid_.covers(job_.cells));
    wanted_ = wanted_by_tile(job_, grid_);
    fills_ = std::make_unique<TileFills>(job_, grid_);
    notes_.resize(grid_.size());
    std::vector<bool> is_done(grid_.size());
    if (journal_) {
      journal_->open(packed(grid_), [&](std::int64_t tile, auto notes, auto results) {
        require_sound_checkpoint(tile >= 0 && tile < grid_.size());
        keep(tile, notes, results);
        require_sound_checkpoint(could_have_made(tile, results.size()));
        is_done[tile] = true;
        ++resumed_;
      });
    }
    for (std::int64_t tile = 0; tile < grid_.size(); ++tile) {
      if (!is_done[tile] && (!job_.wanted || !wanted_[tile].empty())) pending_.push_back(tile);
    }
    if (saved && !pending_.empty()) require_room_for(job_, grid_);
  }

  [[nodiscard]] bool could_have_made(std::int64_t number, std::size_t result_bytes) const {
    const Tile tile = grid_.tile(number);
    const std::size_t wanted = wanted_[number].size();
    const std::size_t kept = tile.kept.size() * tile.columns.size();
    return notes_[number].are_possible(tile.read.size() * tile.columns.size() + wanted) &&
           result_bytes == (job_.wanted ? wanted * sizeof(StoredAnswer)
                                        : kept * layers_of(job_) * sizeof(double));
  }

  void keep(std::int64_t tile, Journal::Bytes notes, Journal::Bytes results) {
    notes_[tile] = unpacked<TileNotes>(notes);
    fills_->add(tile, results);
  }

  void deliver(std::int64_t tile, Journal::Bytes notes, Journal::Bytes results) {
    if (!world_.is_first()) {
      world_.send(0, notes);
      return world_.send(0, results);
    }
    if (journal_) journal_->add(tile, notes, results);
    keep(tile, notes, results);
  }

  /// Each rank fills one of the pending tiles from `first` on.
  void take_round(const Job& whole, std::int64_t first) {
    const std::int64_t count = std::ssize(pending_);
    const std::int64_t own_first = first + world_.place().index * own_ranks_;
    std::atomic<bool> has_failed = false;
    std::vector<std::future<FilledTile>> own;
    for (std::int64_t rank = 0; rank < own_ranks_ && own_first + rank < count; ++rank) {
      Context context =
          part_of(job_.context, "filling", {first, std::min(count, first + plan().ranks)}, count);
      if (!context.gpus.empty()) context.gpus = {context.gpus[rank]};
      context.threads =
          static_cast<int>(std::max<std::int64_t>(1, thread_count(context) / own_ranks_));
      if (rank > 0) {
        context.progress = nullptr;
        context.should_stop = [&] { return has_failed.load(); };
      }
      own.push_back(std::async(rank > 0 ? std::launch::async : std::launch::deferred,
                               [&, context, tile = pending_[own_first + rank]] {
                                 return fill_tile(context, job_, whole, grid_, grid_.tile(tile),
                                                  wanted_[tile]);
                               }));
    }
    try {
      for (std::int64_t rank = 0; rank < std::ssize(own); ++rank) {
        const FilledTile filled = own[rank].get();
        deliver(pending_[own_first + rank], packed(filled.notes), filled.results);
        if (grid_.size() == 1) model_ = filled.model;
      }
    } catch (...) {
      has_failed = true;
      throw;
    }
    const std::int64_t end = std::min(count, first + plan().ranks);
    for (std::int64_t at = first + own_ranks_; world_.is_first() && at < end; ++at) {
      const int process = static_cast<int>((at - first) / own_ranks_);
      const World::Bytes notes = world_.receive(process);
      deliver(pending_[at], notes, world_.receive(process));
    }
  }

  LargeFill conclude(const Job& whole, std::optional<FilledCells> sampled) {
    LargeFill result{summary_of(notes_), sampled ? sampled->model : model_};
    FillSummary& summary = result.summary;
    if (summary.device.empty() && sampled) {
      summary = std::move(sampled->summary);
      summary.sampled = grid_.size() > 1 ? summary.known : 0;
    } else {
      summary.sampled = grid_.parting.sampled;
      warn_of_forced_tiles(job_, grid_.parting, grid_.size(), warnings_);
    }
    const Profile& profile = whole.profile;
    summary.known = profile.all.count();
    summary.plan = plan();
    summary.resumed = resumed_;
    if (grid_.parts) summary.parts = grid_.parts;
    warn_of_empty_columns(job_.table, profile, warnings_);
    warn_of_empty_rows(job_.table, profile, warnings_);
    summary.warnings.insert(summary.warnings.begin(), warnings_.begin(), warnings_.end());
    if (job_.wanted) {
      result.answers = fills_->answers(wanted_, *job_.wanted);
      warn_of_long_gaps(std::ranges::count(result.answers, CellStatus::unfilled, &Answer::status),
                        summary);
      return result;
    }
    if (whole.limits.limits_gaps()) {
      warn_of_long_gaps(job_.cells.rows() * profile.used_columns - summary.known - summary.filled,
                        summary);
    }
    result.fills = std::move(fills_);
    return result;
  }

  const LargeJob& job_;
  World& world_;
  std::int64_t own_ranks_;
  TileGrid grid_;
  std::vector<std::vector<std::int64_t>> wanted_;
  std::vector<std::int64_t> pending_;

  // Only the first process has these.
  std::optional<Journal> journal_;
  std::unique_ptr<TileFills> fills_;
  std::vector<TileNotes> notes_;
  std::optional<Model> model_;
  Warnings warnings_;
  std::int64_t resumed_ = 0;
};

}  // namespace

LargeFill fill_by_tiles(const LargeJob& job, const Parting& parting) {
  require_memory("this fill", facts_bytes(job), job.host_bytes);
  return TiledFill(job).run(parting);
}

}  // namespace gapless
