#include "matrix_features/cache_model.hpp"

#include <bit>
#include <vector>

#include "core/progress.hpp"

namespace gapless {
namespace {

/// Columns are cut into blocks no shorter than a line, and each line is chained to the hash of the
/// block that it starts in. So two short chains hold all the lines that can match a column.
/// Most hits need neither: a table remembers the line that a column found last.
class LineCache {
 public:
  LineCache(int line_size, int lines)
      : line_size_(line_size),
        block_bits_(std::bit_width(line_size - 1U)),
        hash_shift_(32 - std::min<int>(std::bit_width(lines - 1U) + spare_bits, 25)),
        none_(lines),
        oldest_(0),
        lines_(lines + 1, {.start = beyond_all}),
        found_(remembered + line_size, none_),
        chains_(std::size_t{1} << (32 - hash_shift_), none_) {
    for (std::uint32_t line = 0; line < none_; ++line) {
      lines_[line] = {0, none_, (line + none_ - 1) % none_, (line + 1) % none_};
    }
  }

  /// Whether `column` is a miss.
  bool read(std::uint32_t column) {
    std::uint32_t& line = found_[column % remembered];
    if (!holds(line, column)) {
      const std::uint32_t block = column >> block_bits_;
      line = std::min(match(block, column), match(block - 1, column));
      if (line == none_) {
        replace_oldest(column);
        return true;
      }
    }
    refresh(line);
    return false;
  }

 private:
  static constexpr int spare_bits = 5;
  static constexpr std::uint32_t remembered = 1 << 13;  // No fewer than a line's columns.
  static constexpr std::uint32_t beyond_all = 3U << 30;

  struct Line {
    std::uint32_t start;
    std::uint32_t next_in_chain;
    std::uint32_t older;  ///< Lines form a ring by age, in which the oldest follows the newest.
    std::uint32_t newer;
  };

  std::uint32_t& chain_of(std::uint32_t block) {
    return chains_[block * 0x9e3779b9U >> hash_shift_];
  }

  [[nodiscard]] bool holds(std::uint32_t line, std::uint32_t column) const {
    return column - lines_[line].start < line_size_;
  }

  /// The new line may have a lower number than those that its columns remember.
  void forget(std::uint32_t start) {
    const std::uint32_t first = start % remembered;
    const std::uint32_t end = first + line_size_;
    const std::uint32_t none = none_;
    std::uint32_t* found = found_.data();
#pragma omp simd
    for (std::size_t place = first; place < end; ++place) found[place] = none;
    if (end > remembered) std::fill_n(found, end - remembered, none);
  }

  std::uint32_t match(std::uint32_t block, std::uint32_t column) {
    std::uint32_t lowest = none_;
    for (std::uint32_t line = chain_of(block); line != none_; line = lines_[line].next_in_chain) {
      lowest = std::min(lowest, holds(line, column) ? line : none_);
    }
    return lowest;
  }

  void refresh(std::uint32_t line) {
    Line& moved = lines_[line];
    if (line == oldest_) {
      oldest_ = moved.newer;
      return;
    }
    lines_[moved.older].newer = moved.newer;
    lines_[moved.newer].older = moved.older;
    moved.older = lines_[oldest_].older;
    moved.newer = oldest_;
    lines_[moved.older].newer = line;
    lines_[oldest_].older = line;
  }

  void replace_oldest(std::uint32_t column) {
    Line& line = lines_[oldest_];
    if (used_ < none_) {
      ++used_;
    } else {
      std::uint32_t* link = &chain_of(line.start >> block_bits_);
      while (*link != oldest_) link = &lines_[*link].next_in_chain;
      *link = line.next_in_chain;
    }
    std::uint32_t& chain = chain_of(column >> block_bits_);
    line.start = column;
    line.next_in_chain = chain;
    chain = oldest_;
    oldest_ = line.newer;
    forget(column);
  }

  std::uint32_t line_size_;
  int block_bits_;
  int hash_shift_;
  std::uint32_t none_;  ///< The number of lines, which is no line's own.
  std::uint32_t oldest_;
  std::uint32_t used_ = 0;
  std::vector<Line> lines_;
  std::vector<std::uint32_t> found_;
  std::vector<std::uint32_t> chains_;
};

}  // namespace

std::int64_t cache_loads(const Context& context, const SparsePattern& pattern, int line_size,
                         int lines) {
  constexpr std::int64_t entries_per_report = 1 << 20;
  const std::int64_t entries = pattern.entries();
  const std::int32_t* columns = pattern.rows.indices;
  const double* values = pattern.rows.values;
  LineCache cache(line_size, static_cast<int>(std::clamp<std::int64_t>(entries, 1, lines)));
  std::int64_t loads = 0;
  for (std::int64_t begin = 0; begin < entries; begin += entries_per_report) {
    report_progress(context, "modelling the cache", static_cast<double>(begin) / entries);
    const std::int64_t end = std::min(entries, begin + entries_per_report);
    for (std::int64_t entry = begin; entry < end; ++entry) {
      if (values == nullptr || values[entry] != 0) loads += cache.read(columns[entry]);
    }
  }
  return loads;
}

}  // namespace gapless
