#include "backends/reference/mapping.hpp"

#include <algorithm>
#include <vector>

namespace gapless {
namespace {

/// What the workers post for each other, for all steps at once.
template <class T>
std::vector<T> exchange(const Tiles& tiles, const T* values, std::int64_t count) {
  constexpr std::int64_t pack = tiling::pack_bytes / sizeof(T);
  constexpr std::int64_t chunk_size = tiling::chunk_packs * pack;
  std::vector<T> posted(tiles.steps * tiles.step_packs * pack);
  std::vector<T> ordered(tiling::staged_packs(tiles.workers) * pack);
  for (std::int64_t chunk = 0; chunk * chunk_size < count; ++chunk) {
    for (auto at = chunk * chunk_size; at < std::min(count, (chunk + 1) * chunk_size); ++at) {
      if (tiles.places[at] != tiling::unused) ordered[tiles.places[at]] = values[at];
    }
    T* room = posted.data() + chunk / tiles.workers * tiles.step_packs * pack;
    for (int owner = 0; owner < tiles.workers; ++owner) {
      const TilePiece piece = tiles.pieces[chunk * tiles.workers + owner];
      std::copy_n(ordered.data() + piece.first_pack * pack, piece.packs * pack,
                  room + piece.posted_at * pack);
    }
  }
  return posted;
}

template <class T>
void fold_share(const Tiles& tiles, Fold fold, int worker, const T* values, double* totals) {
  constexpr std::int64_t pack = tiling::pack_bytes / sizeof(T);
  std::vector<T> slots(tiles.most_slots, folds::identity<T>(fold));
  for (int index = tiles.first_rounds[worker]; index < tiles.first_rounds[worker + 1]; ++index) {
    const TileRound round = tiles.rounds[index];
    const std::int64_t first = (round.step * tiles.step_packs + round.first_pack) * pack;
    // As on a GPU, two values of a round with the same slot would lose one of them.
    const std::vector<T> before = slots;
    for (std::int64_t at = first; at < first + round.packs * pack; ++at) {
      const std::uint16_t slot = tiles.slots[at];
      if (slot == tiling::unused || folds::is_hole(values[at])) continue;
      slots[slot] = folds::combine(fold, before[slot], folds::term<T>(fold, values[at]));
    }
  }
  for (int run = tiles.first_runs[worker]; run < tiles.first_runs[worker + 1]; ++run) {
    totals[run] = tiles.runs[run].total(fold, slots.data());
  }
}

template <class T>
void fold_vectors(const Tiles& tiles, const Reduction& reduction) {
  const Batch& batch = reduction.batch;
  for (std::int64_t vector = 0; vector < batch.vectors; ++vector) {
    const T* values = static_cast<const T*>(batch.values) + vector * batch.sources;
    const auto posted = tiles.steps > 0 ? exchange(tiles, values, batch.sources) : std::vector<T>();
    for (int worker = 0; worker < tiles.workers; ++worker) {
      fold_share(tiles, reduction.fold, worker, tiles.steps > 0 ? posted.data() : values,
                 static_cast<double*>(reduction.totals) + vector * tiles.run_count);
    }
  }
}

}  // namespace

void ReferenceMapping::scatter(const RuleList& rules, const Reduction& reduction, bool /*is_racy*/,
                               MappingFaults* faults) {
  const Fold fold = reduction.fold;
  with_type(reduction.batch.type, [&]<class T>(T) {
    auto* totals = static_cast<Total<T>*>(reduction.totals);
    std::fill_n(totals, reduction.batch.vectors * rules.rows, folds::identity<Total<T>>(fold));
    std::fill_n(reduction.ruled, reduction.batch.vectors * rules.rows, 0);
    for (std::int64_t vector = 0; vector < reduction.batch.vectors; ++vector) {
      for (std::int64_t rule = 0; rule < rules.count; ++rule) {
        const std::int32_t row = rules.to[rule];
        if (row < 0 || row >= rules.rows) {
          if (row != no_target) faults->has_stray_target = 1;
          continue;
        }
        const std::int64_t at = vector * rules.rows + row;
        const T value = reduction.batch.read<T>(vector, rules.terms.source(rule));
        reduction.ruled[at] = 1;
        if (folds::is_hole(value)) continue;
        totals[at] = folds::combine(fold, totals[at],
                                    folds::term<Total<T>>(fold, value, rules.terms.weight(rule)));
      }
    }
  });
}

void ReferenceMapping::gather(const SortedRules& rules, const Reduction& reduction) {
  with_type(reduction.batch.type, [&]<class T>(T) {
    for (std::int64_t vector = 0; vector < reduction.batch.vectors; ++vector) {
      for (std::int64_t row = 0; row < rules.rows; ++row) {
        auto total = folds::identity<Total<T>>(reduction.fold);
        for (std::int64_t rule = rules.starts[row]; rule < rules.starts[row + 1]; ++rule) {
          total = folds::combine(reduction.fold, total, rules.term<T>(reduction, vector, rule));
        }
        rules.store(reduction, vector, row, total);
      }
    }
  });
}

void ReferenceMapping::fold_tiles(const Tiles& tiles, const Reduction& reduction) {
  if (reduction.batch.type == ValueType::float32) {
    fold_vectors<float>(tiles, reduction);
  } else {
    fold_vectors<double>(tiles, reduction);
  }
}

void ReferenceMapping::finish(const Finish& finish) {
  finish.faults->overflowed = std::max(finish.faults->overflowed,
                                       finish_range(finish, 0, finish.batch.vectors * finish.rows));
}

std::int32_t ReferenceMapping::finish_range(const Finish& finish, std::int64_t begin,
                                            std::int64_t end) {
  std::int32_t overflowed = 0;
  with_type(finish.batch.type, [&]<class T>(T) {
    for (std::int64_t at = begin; at < end;) {
      const std::int64_t vector = at / finish.rows;
      for (std::int64_t row = at % finish.rows; row < finish.rows && at < end; ++row, ++at) {
        if (finish.store<T>(vector, row)) continue;
        overflowed = std::max(overflowed, finish.target_of(row) + 1);
      }
    }
  });
  return overflowed;
}

}  // namespace gapless
