// The work on each entry, cell, fiber and slice of a tensor. A run is the cells of one fiber or
// slice, which sorting has brought together.
#pragma once

#include "core/arithmetic.hpp"
#include "gapless/tensor_features.hpp"
#include "kernels/tensor_cells.hpp"

namespace gapless::tensor_steps {

/// Joins the indices that share a word. Returns 1 if one is outside its mode.
struct PackIndices {
  struct Mode {
    const std::int64_t* indices;
    Word size;
    int shift;
  };

  Word* words;
  int count = 0;
  Mode modes[SparseTensor::most_modes];

  constexpr unsigned operator()(std::int64_t entry) const {
    Word word = 0;
    unsigned is_outside = 0;
    for (int at = 0; at < count; ++at) {
      const auto index = static_cast<Word>(modes[at].indices[entry]);
      is_outside |= index >= modes[at].size;
      word |= index << modes[at].shift;
    }
    words[entry] = word;
    return is_outside;
  }
};

struct FindSigns {
  static constexpr unsigned not_positive = 1;
  static constexpr unsigned not_negative = 2;

  const double* values;

  constexpr unsigned operator()(std::int64_t entry) const {
    return (values[entry] > 0 ? 0 : not_positive) | (values[entry] < 0 ? 0 : not_negative);
  }
};

struct PackValues {
  const double* values;
  Word* words;

  constexpr unsigned operator()(std::int64_t entry) const {
    words[entry] = std::bit_cast<Word>(values[entry]);
    return 0;
  }
};

struct NumberPlaces {
  Word* places;

  constexpr unsigned operator()(std::int64_t place) const {
    places[place] = place;
    return 0;
  }
};

struct GatherWords {
  const Word* from;
  const Word* places;
  Word* to;

  constexpr unsigned operator()(std::int64_t at) const {
    to[at] = from[places[at]];
    return 0;
  }
};

/// Entries in the order of their cells.
struct SortedEntries {
  /// A cell with millions of entries would keep one thread busy, so whole batches are summed first.
  static constexpr std::int64_t batch = 256;

  std::int64_t entries;
  Word* values;  ///< Null if no sum can be zero.
  int count = 0;
  const Word* words[SparseTensor::most_modes];

  [[nodiscard]] constexpr bool is_same_cell(std::int64_t one, std::int64_t other) const {
    bool is_same = other < entries;
    for (int at = 0; is_same && at < count; ++at) is_same = words[at][one] == words[at][other];
    return is_same;
  }

  [[nodiscard]] constexpr double add(double sum, std::int64_t begin, std::int64_t end,
                                     std::int64_t stride = 1) const {
    for (std::int64_t at = begin; at < end; at += stride) sum += std::bit_cast<double>(values[at]);
    return sum;
  }
};

/// A batch that lies within one cell leaves its sum in its first entry.
struct SumBatches : SortedEntries {
  constexpr unsigned operator()(std::int64_t number) const {
    const std::int64_t first = number * batch;
    if (is_same_cell(first, first + batch - 1)) {
      values[first] = std::bit_cast<Word>(add(0, first, first + batch));
    }
    return 0;
  }
};

/// Marks the first entry of each cell whose entries do not sum to zero. It follows `SumBatches`.
struct MarkNonzeros : SortedEntries {
  constexpr Mark operator()(std::int64_t entry) const {
    const bool is_first = entry == 0 || !is_same_cell(entry - 1, entry);
    return {{is_first && (values == nullptr || sum_from(entry) != 0)}};
  }

  [[nodiscard]] constexpr double sum_from(std::int64_t first) const {
    const auto own = std::bit_cast<double>(values[first]);
    std::int64_t last = first;
    std::int64_t stride = 1;
    for (; is_same_cell(first, last + stride); stride *= 2) last += stride;
    if (last == first) return own;
    while ((stride /= 2) > 0) last += is_same_cell(first, last + stride) ? stride : 0;
    const std::int64_t end = last + 1;
    const std::int64_t begin_batches = std::min(round_up(first, batch), end);
    const std::int64_t end_batches = std::max(begin_batches, end - end % batch);
    const double head = add(0, first, begin_batches);
    return add(add(head, begin_batches, end_batches, batch), end_batches, end);
  }
};

/// Marks where runs start, and the place after the last cell. A fiber is fixed by all the fields,
/// and a slice by all but the last.
struct MarkRuns {
  std::int64_t cells;
  int count = 0;
  Field fields[SparseTensor::most_modes];

  /// One run is adjacent to the next as on an odometer: an index goes up by 1, and all later ones
  /// roll over. Before the first cell and after the last, every index rolls over.
  constexpr Mark operator()(std::int64_t place) const {
    bool differs = place == 0 || place == cells;
    bool is_adjacent = differs;
    Mark mark{};
    for (int at = 0; at < count; ++at) {
      mark.is_set[coarse] = differs;
      mark.is_adjacent[coarse] = is_adjacent;
      const Field& field = fields[at];
      const Word before = place == 0 ? field.last : field.of(place - 1);
      const Word here = place == cells ? 0 : field.of(place);
      const bool rolls_over = (before == field.last) & (here == 0);
      is_adjacent = (differs & is_adjacent & rolls_over) | (!differs & (here == before + 1));
      differs |= here != before;
    }
    mark.is_set[fine] = differs;
    mark.is_adjacent[fine] = is_adjacent;
    return mark;
  }
};

struct KeepWords {
  const Word* from;
  Word* to;

  constexpr void operator()(std::int64_t number, std::int64_t place, bool /*is_adjacent*/) const {
    to[number] = from[place];
  }
};

/// A start is twice a run's first place, plus 1 if the run is adjacent to the one before.
struct ListStarts {
  Word* starts;

  constexpr void operator()(std::int64_t number, std::int64_t place, bool is_adjacent) const {
    starts[number] = 2 * place + is_adjacent;
  }
};

/// Adds to each slice the fibers that start within it.
struct CountFibers {
  Marks marks;
  const Word* slice_starts;
  std::int64_t* counts;

  constexpr unsigned operator()(std::int64_t slice) const {
    counts[slice] += marks.count_before(fine, slice_starts[slice + 1] / 2) -
                     marks.count_before(fine, slice_starts[slice] / 2);
    return 0;
  }
};

/// A count for each run. It is visited at each of the `runs + 1` starts.
struct RunList {
  std::int64_t runs;
  const Word* starts;
  const std::int64_t* counts;  ///< If null, a run counts its cells.

  [[nodiscard]] constexpr std::int64_t count_of(std::int64_t run) const {
    if (run < 0 || run == runs) return 0;
    return counts != nullptr ? counts[run] : starts[run + 1] / 2 - starts[run] / 2;
  }

  constexpr void operator()(std::int64_t run, Tally& tally) const {
    const std::int64_t before = count_of(run - 1);
    const std::int64_t count = count_of(run);
    if (starts[run] % 2 == 0) {
      tally.jumps += before + count;  // Down to the empty ones between them, and up again.
    } else if (run > 0 && run < runs) {
      tally.jumps += std::max(before, count) - std::min(before, count);
    }
    if (run == runs) return;
    tally.add({__uint128_t{static_cast<Word>(count)} * static_cast<Word>(count), 1, count, count,
               count, 0});
  }
};

}  // namespace gapless::tensor_steps
