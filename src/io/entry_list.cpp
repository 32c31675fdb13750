// Entries that do not fit in memory are sorted in two steps: they are dealt into buckets of
// neighbouring rows in a temporary file, and each bucket is then gathered as a small file would be.
#include "io/entry_list.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/cells.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "io/batches.hpp"
#include "io/spooled_cells.hpp"

namespace gapless {
namespace {

struct Bucket {
  RowRange rows;
  std::int64_t start = 0;  ///< In the file of all buckets.
  std::int64_t size = 0;
};

/// Each has up to `most` entries and rows together, or one row.
std::vector<Bucket> buckets_of(const EntryList& entries, std::int64_t rows, std::int64_t most) {
  std::vector<std::int64_t> counts(rows);
  entries.for_each_piece([&](std::int64_t /*first*/, const Observations& piece) {
    for (const std::int32_t row : piece.row) ++counts[row];
  });
  std::vector<Bucket> buckets(1);
  for (std::int64_t row = 0; row < rows; ++row) {
    const Bucket last = buckets.back();
    if (row > 0 && last.size + last.rows.size() + counts[row] > most) {
      buckets.push_back({{row, row}, last.start + last.size});
    }
    ++buckets.back().rows.end;
    buckets.back().size += counts[row];
  }
  return buckets;
}

}  // namespace

struct EntryList::Numbered {
  std::int64_t number;
  std::int32_t row;
  std::int32_t column;
  double value;
};

EntryList::EntryList(bool is_held, std::int64_t expected)
    : rows_(is_held), columns_(is_held), values_(is_held) {
  if (!is_held) return;
  rows_.held().reserve(expected);
  columns_.held().reserve(expected);
  values_.held().reserve(expected);
}

Observations EntryList::piece(std::int64_t first, std::int64_t count) const {
  return {.row = rows_.read(first, count),
          .column = columns_.read(first, count),
          .value = values_.read(first, count)};
}

void EntryList::for_each_piece(
    const std::function<void(std::int64_t, const Observations&)>& visit) const {
  for (std::int64_t first = 0; first < size(); first += lines_per_piece) {
    visit(first, piece(first, std::min(lines_per_piece, size() - first)));
  }
}

void EntryList::append(const Observations& piece) {
  rows_.append(piece.row);
  columns_.append(piece.column);
  values_.append(piece.value);
}

void EntryList::resize(std::int64_t size) {
  rows_.resize(size);
  columns_.resize(size);
  values_.resize(size);
}

void EntryList::renumber_columns(const Context& context,
                                 std::span<const std::int64_t> new_numbers) {
  parallel_ranges(thread_count(context), size(), lines_per_piece,
                  [&](std::int64_t begin, std::int64_t end) {
                    std::vector<std::int32_t> piece = columns(begin, end - begin);
                    for (std::int32_t& number : piece)
                      number = static_cast<std::int32_t>(new_numbers[number]);
                    set_columns(begin, piece);
                  });
}

template <class Gather, class NumberOf>
Matrix EntryList::merge(const Gather& gather_list, const Observations& list, std::int64_t first_row,
                        const Gathering& gathering, const NumberOf& number_of) {
  const auto reject = [&](std::int64_t earlier, std::int64_t later) {
    gathering.reject(number_of(earlier), number_of(later),
                     {first_row + list.row[later], list.column[later]});
  };
  auto gathered = gather_list(list, {gathering.duplicates, reject, gathering.threads});
  Matrix cells = std::move(gathered.matrix);
  if (!gathered.has_repeats) return cells;
  for (std::int64_t at = 0; at < std::ssize(list.value); ++at) {
    const double value = value_at(cells, list.row[at], list.column[at]);
    is_repeat_[number_of(at)] = gathered.is_repeat[at];
    is_merged_[number_of(at)] = !std::isnan(value) && value != list.value[at];
  }
  return cells;
}

Matrix EntryList::gather_held(const Gathering& gathering) {
  Observations list{gathering.rows, gathering.columns, std::move(rows_.held()),
                    std::move(columns_.held()), std::move(values_.held())};
  Matrix cells = gathering.is_dense ? merge(gather_dense, list, 0, gathering, std::identity{})
                                    : merge(gather_sparse, list, 0, gathering, std::identity{});
  rows_.held() = std::move(list.row);
  columns_.held() = std::move(list.column);
  values_.held() = std::move(list.value);
  return cells;
}

std::shared_ptr<const CellStore> EntryList::gather_on_disk(const Context& context,
                                                           const Gathering& gathering,
                                                           std::int64_t bucket_size) {
  const std::vector<Bucket> buckets = buckets_of(*this, gathering.rows, bucket_size);
  SpooledArray<Numbered> dealt(false);
  {
    const std::int64_t most_waiting = std::max<std::int64_t>(32, bucket_size / std::ssize(buckets));
    std::vector<std::vector<Numbered>> waiting(buckets.size());
    std::vector<std::int64_t> written(buckets.size());
    const auto flush = [&](std::size_t bucket) {
      dealt.write(buckets[bucket].start + written[bucket], waiting[bucket]);
      written[bucket] += std::ssize(waiting[bucket]);
      waiting[bucket].clear();
    };
    for_each_piece([&](std::int64_t first, const Observations& piece) {
      for (std::int64_t at = 0; at < std::ssize(piece.row); ++at) {
        const auto ends_before = [&](const Bucket& each) { return each.rows.end <= piece.row[at]; };
        const auto bucket = std::ranges::partition_point(buckets, ends_before) - buckets.begin();
        waiting[bucket].push_back({first + at, piece.row[at], piece.column[at], piece.value[at]});
        if (std::ssize(waiting[bucket]) == most_waiting) flush(bucket);
      }
      report_progress(context, "sorting", 0.5 * first / size());
    });
    for (std::size_t bucket = 0; bucket < buckets.size(); ++bucket) flush(bucket);
  }

  auto store = std::make_shared<SparseSpool>(gathering.rows, gathering.columns, gathering.is_dense);
  for (const Bucket& bucket : buckets) {
    report_progress(context, "sorting", 0.5 + 0.5 * bucket.rows.begin / gathering.rows);
    const std::vector<Numbered> members = dealt.read(bucket.start, bucket.size);
    Observations list{bucket.rows.size(), gathering.columns};
    for (const Numbered& member : members) {
      list.row.push_back(static_cast<std::int32_t>(member.row - bucket.rows.begin));
      list.column.push_back(member.column);
      list.value.push_back(member.value);
    }
    const auto number_of = [&](std::int64_t at) { return members[at].number; };
    store->append(std::get<SparseMatrix>(
        merge(gather_sparse, list, bucket.rows.begin, gathering, number_of)));
  }
  return store;
}

void EntryList::gather(const Context& context, const Input& input, const Allowance& allowance,
                       const Gathering& gathering, Reading& reading) {
  is_repeat_.resize(size());
  is_merged_.resize(size());
  const std::int64_t cells = gathering.is_dense ? gathering.rows * gathering.columns : 0;
  const std::int64_t index_bytes = 16 * gathering.rows + size() / 4 + cells / 8;
  const std::int64_t own_bytes = values_.is_held() ? 16 * size() : 0;
  reading.layout_bytes += own_bytes + size() / 4 + cells / 8;
  if (allowance.holds(input, gathering.is_dense ? own_bytes + 8 * cells : 0, index_bytes) &&
      values_.is_held()) {
    reading.table.values = gather_held(gathering);
    return;
  }
  constexpr std::int64_t bytes_in_a_bucket = held_bytes + 2 * sizeof(Numbered);
  reading.store = gather_on_disk(context, gathering, allowance.buffer_bytes() / bytes_in_a_bucket);
  reading.layout_bytes += 8 * gathering.rows;
  reading.table.values = gathering.is_dense
                             ? Matrix(DenseMatrix<double>{gathering.rows, gathering.columns})
                             : SparseMatrix{gathering.rows, gathering.columns};
}

}  // namespace gapless
