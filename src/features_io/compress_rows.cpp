// A sort in two steps, each within a core's cache. A piece is ordered by bands of rows as soon as
// it is made; a band then collects its entries from all pieces, and puts them in their final
// places.
#include "features_io/compress_rows.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <numeric>
#include <span>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/huge_pages.hpp"
#include "core/parallel.hpp"
#include "core/part_of.hpp"
#include "features_io/growing_vector.hpp"
#include "io/batches.hpp"
#include "scale/budget.hpp"

namespace gapless {
namespace {

using LooseRoom = std::unique_ptr<LooseEntry[]>;

LooseRoom loose_room(std::size_t size) {
  auto room = std::make_unique_for_overwrite<LooseEntry[]>(size);
  prefer_huge_pages(room.get(), size * sizeof(LooseEntry));
  return room;
}

/// A stable radix sort, which leaves its result in `entries`.
void sort_by_column(LooseRoom& entries, std::int64_t size, std::int64_t columns) {
  const int bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(columns)));
  const int digit_bits = static_cast<int>(ceil_div(bits, ceil_div(bits, 11)));
  const std::int32_t mask = (1 << digit_bits) - 1;
  LooseRoom other = loose_room(size);
  for (int shift = 0; shift < bits; shift += digit_bits) {
    const std::span all(entries.get(), size);
    std::vector<std::int64_t> next(mask + 1);
    for (const LooseEntry& entry : all) ++next[entry.column >> shift & mask];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::int64_t{0});
    for (const LooseEntry& entry : all) other[next[entry.column >> shift & mask]++] = entry;
    entries.swap(other);
  }
}

/// Moves the rows that begin at `start` together, and returns their new end.
std::int64_t sum_repeats(std::span<std::int64_t> row_ends, std::int64_t start,
                         std::int32_t* columns, double* values) {
  std::int64_t kept = start;
  std::int64_t at = start;
  for (std::int64_t& end : row_ends) {
    for (std::int32_t last = -1; at < end; ++at) {
      if (columns[at] == last) {
        values[kept - 1] += values[at];
      } else {
        last = columns[kept] = columns[at];
        values[kept++] = values[at];
      }
    }
    end = kept;
  }
  return kept;
}

class RowCompressor {
 public:
  explicit RowCompressor(const LooseEntries& entries)
      : entries_(entries), pieces_(entries.room.size()), matrix_{entries.rows, entries.columns} {}

  CompressedRows run(const Context& context) && {
    std::vector<std::int64_t> offsets(pieces_.size() + 1);
    std::partial_sum(entries_.room.begin(), entries_.room.end(), offsets.begin() + 1);
    require_memory("holding this matrix",
                   (std::int64_t{sizeof(LooseEntry)} + 12) * offsets.back() + 8 * matrix_.rows,
                   host_budget(context));
    choose_bands(offsets.back());
    const LooseRoom room = loose_room(offsets.back());
    read_pieces(context, std::ssize(pieces_),
                [&](std::int64_t piece) { make_piece(piece, room.get() + offsets[piece]); });

    std::vector<std::int64_t> starts(bands_ + 1);
    for (const Piece& piece : pieces_) {
      std::ranges::transform(starts, piece.starts, starts.begin(), std::plus());
    }
    const int threads = thread_count(context);
    row_starts_.reserve(threads, matrix_.rows + 1);
    columns_.reserve(threads, starts.back());
    values_.reserve(threads, starts.back());
    row_starts_.reach(1);
    std::vector<std::int64_t> ends(bands_);
    read_pieces(part_of(context, "sorting", {0, 1}, 1), bands_,
                [&](std::int64_t band) { ends[band] = place_band(band, starts[band]); });
    close_gaps(starts, ends);
    const std::int64_t repeats = starts.back() - matrix_.row_starts.back();
    return {std::move(matrix_), repeats};
  }

 private:
  struct Piece {
    const LooseEntry* entries = nullptr;
    std::vector<std::uint32_t> starts;  ///< Of each band, and then the end.
  };

  void choose_bands(std::int64_t entries) {
    const std::int64_t wanted = std::clamp<std::int64_t>((entries + matrix_.rows) >> 14, 1, 1024);
    while (matrix_.rows >> shift_ > wanted) ++shift_;
    bands_ = ceil_div(matrix_.rows, std::int64_t{1} << shift_);
  }

  [[nodiscard]] RowRange rows_of(std::int64_t band) const {
    return {band << shift_, std::min(matrix_.rows, (band + 1) << shift_)};
  }

  void make_piece(std::int64_t number, LooseEntry* first) {
    const std::span made(first, entries_.make(number, first));
    const auto band_of = [shift = shift_](const LooseEntry& entry) { return entry.row >> shift; };
    std::vector<std::uint32_t> starts(bands_ + 1);
    for (const LooseEntry& entry : made) ++starts[band_of(entry) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    pieces_[number] = {first, starts};
    if (std::ranges::is_sorted(made, {}, band_of)) return;
    for (const LooseEntry& entry : std::vector(made.begin(), made.end())) {
      first[starts[band_of(entry)]++] = entry;
    }
  }

  /// Returns where the band ends, which repeats bring forward.
  std::int64_t place_band(std::int64_t band, std::int64_t start) {
    std::vector<std::span<const LooseEntry>> parts;
    for (const auto& [entries, starts] : pieces_) {
      if (starts[band] == starts[band + 1]) continue;
      parts.emplace_back(entries + starts[band], entries + starts[band + 1]);
    }
    const RowRange rows = rows_of(band);
    std::int64_t* const next = row_starts_.reach(rows.end + 1) + 1;  // It ends as each row's end.
    std::vector<std::int32_t> last_columns(rows.size(), -1);
    bool is_rising = true;
    for (const auto part : parts) {
      for (const LooseEntry& entry : part) {
        ++next[entry.row];
        is_rising &=
            std::exchange(last_columns[entry.row - rows.begin], entry.column) < entry.column;
      }
    }
    std::int64_t end = start;
    for (std::int64_t row = rows.begin; row < rows.end; ++row) end += std::exchange(next[row], end);

    LooseRoom sorted;
    if (!is_rising) {
      sorted = loose_room(end - start);
      LooseEntry* place = sorted.get();
      for (const auto part : parts) place = std::ranges::copy(part, place).out;
      sort_by_column(sorted, end - start, matrix_.columns);
      parts = {{sorted.get(), sorted.get() + (end - start)}};
    }
    std::int32_t* const columns = columns_.reach(end);
    double* const values = values_.reach(end);
    for (const auto part : parts) {
      for (const LooseEntry& entry : part) {
        const std::int64_t place = next[entry.row]++;
        columns[place] = entry.column;
        values[place] = entry.value;
      }
    }
    return is_rising ? end
                     : sum_repeats({next + rows.begin, next + rows.end}, start, columns, values);
  }

  void close_gaps(std::span<const std::int64_t> starts, std::span<const std::int64_t> ends) {
    std::int64_t size = 0;
    for (std::int64_t band = 0; band < bands_; ++band) {
      if (const std::int64_t gap = starts[band] - size; gap > 0) {
        const auto move_down = [&](auto* array) {
          std::copy(array + starts[band], array + ends[band], array + size);
        };
        move_down(matrix_.column_indices.data());
        move_down(matrix_.values.data());
        const RowRange rows = rows_of(band);
        for (std::int64_t row = rows.begin; row < rows.end; ++row)
          matrix_.row_starts[row + 1] -= gap;
      }
      size += ends[band] - starts[band];
    }
    matrix_.column_indices.resize(size);
    matrix_.values.resize(size);
  }

  const LooseEntries& entries_;
  std::vector<Piece> pieces_;
  SparseMatrix matrix_;
  GrowingVector<std::int64_t> row_starts_{matrix_.row_starts};
  GrowingVector<std::int32_t> columns_{matrix_.column_indices};
  GrowingVector<double> values_{matrix_.values};
  int shift_ = 0;  ///< From a row to its band.
  std::int64_t bands_ = 0;
};

}  // namespace

CompressedRows compress_rows(const Context& context, const LooseEntries& entries) {
  return RowCompressor(entries).run(context);
}

}  // namespace gapless
