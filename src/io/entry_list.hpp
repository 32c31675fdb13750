#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "io/allowance.hpp"
#include "io/reading.hpp"
#include "io/spooled_array.hpp"
#include "table/observations.hpp"

namespace gapless {

/// The observations of a file in its own order, in memory or on disk.
class EntryList {
 public:
  static constexpr std::int64_t entry_bytes = 16;
  /// What one takes in memory while they are gathered.
  static constexpr std::int64_t held_bytes = 44;

  struct Gathering {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    bool is_dense = false;
    Duplicates duplicates = Duplicates::error;
    /// Throws the error for two entries, given by number, that disagree about a cell.
    std::function<void(std::int64_t, std::int64_t, Cell)> reject;
    int threads = 1;
  };

  EntryList() = default;
  EntryList(bool is_held, std::int64_t expected);

  [[nodiscard]] std::int64_t size() const { return values_.size(); }
  [[nodiscard]] Observations piece(std::int64_t first, std::int64_t count) const;
  [[nodiscard]] std::vector<std::int32_t> columns(std::int64_t first, std::int64_t count) const {
    return columns_.read(first, count);
  }
  /// Calls `visit(number of its first entry, piece)` for all entries in order.
  void for_each_piece(const std::function<void(std::int64_t, const Observations&)>& visit) const;

  void append(const Observations& piece);
  /// Makes room for entries that are then set in any order, by several threads at once.
  void resize(std::int64_t size);
  void set_rows(std::int64_t first, std::span<const std::int32_t> rows) {
    rows_.write(first, rows);
  }
  void set_columns(std::int64_t first, std::span<const std::int32_t> columns) {
    columns_.write(first, columns);
  }
  void set_values(std::int64_t first, std::span<const double> values) {
    values_.write(first, values);
  }
  void renumber_columns(const Context& context, std::span<const std::int64_t> new_numbers);

  /// Gives `reading` its cells, in a store if they are not to be held.
  void gather(const Context& context, const Input& input, const Allowance& allowance,
              const Gathering& gathering, Reading& reading);

  /// Whether an earlier entry has the same cell.
  [[nodiscard]] bool is_repeat(std::int64_t entry) const { return is_repeat_[entry]; }
  /// Whether other entries have left its cell with a value that is not its own.
  [[nodiscard]] bool is_merged(std::int64_t entry) const { return is_merged_[entry]; }

 private:
  struct Numbered;

  Matrix gather_held(const Gathering& gathering);
  std::shared_ptr<const CellStore> gather_on_disk(const Context& context,
                                                  const Gathering& gathering,
                                                  std::int64_t bucket_size);
  /// Gathers `list`, whose rows count from `first_row` and whose entries have `number_of(place)`.
  template <class Gather, class NumberOf>
  Matrix merge(const Gather& gather_list, const Observations& list, std::int64_t first_row,
               const Gathering& gathering, const NumberOf& number_of);

  SpooledArray<std::int32_t> rows_;
  SpooledArray<std::int32_t> columns_;
  SpooledArray<double> values_;
  std::vector<bool> is_repeat_;
  std::vector<bool> is_merged_;
};

}  // namespace gapless
