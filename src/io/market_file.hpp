// The syntax of Matrix Market files. What their entries mean is left to the callers.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/table.hpp"
#include "io/field_scan.hpp"
#include "io/input.hpp"
#include "table/text.hpp"

namespace gapless {

enum class MarketField { pattern, real, complex };
enum class MarketSymmetry { general, symmetric, skew, hermitian };

struct MarketHeader {
  bool is_array = false;
  bool is_vector = false;
  MarketField field = MarketField::real;
  MarketSymmetry symmetry = MarketSymmetry::general;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t entries = 0;  ///< As it claims, without those that symmetry implies.
  std::string comments;
  std::string_view banner;
  std::string_view size_line;
};

/// A run of whole lines, for one task.
struct MarketPiece {
  std::string_view text;
  std::int64_t first_entry = 0;
  std::int64_t entries = 0;
  Cell first_cell;  ///< In an array.
};

struct MarketEntry {
  std::string_view line;
  Cell cell;
  /// All that follows the indices. If it cannot be read, call `expect_fields` before complaining.
  std::string_view value;
};

bool has_market_banner(std::string_view bytes);

class MarketFile {
 public:
  explicit MarketFile(Input input);

  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] const MarketHeader& header() const { return header_; }

  /// Rejects a file without as many entries as its header claims, so that memory can then be
  /// taken for them. With `lets_go`, the file's text takes none afterwards.
  [[nodiscard]] std::vector<MarketPiece> pieces(const Context& context, bool lets_go) const;

  /// Calls `visit(entry)` for the entries that a piece spells. Threads may take one each.
  template <class Visit>
  void for_each_entry(const MarketPiece& piece, Visit&& visit) const {
    Cell next = piece.first_cell;
    for_each_line(piece.text, [&](std::string_view line) {
      MarketEntry entry{line, next, line};
      if (header_.is_array) {
        next = cell_after(next, 1);
      } else if (!take_indices(entry)) {
        entry = checked_entry(line);
      }
      visit(entry);
    });
  }

  /// Rejects an entry's line if it has too many fields or too few.
  void expect_fields(std::string_view line) const;

 private:
  /// Those that are neither blank nor comments, without their padding.
  template <class Visit>
  void for_each_line(std::string_view text, Visit&& visit) const {
    LetterScan newlines(text, input_.bytes(), '\n');
    for (const char* begin = text.data(); begin != text.data() + text.size();) {
      __builtin_prefetch(begin + 1024);  // The processor does not look past a page by itself.
      const char* end = newlines.next();
      const std::string_view line = trim({begin, end});
      if (!line.empty() && line.front() != '%') visit(line);
      begin = end + (end != text.data() + text.size());
    }
  }

  /// Moves a number from 1 to `count` out of `rest`, eight digits at once. False for anything
  /// unusual. `rest` has no padding, and eight bytes can be read from any place in it.
  [[gnu::always_inline]] static bool take_index(std::string_view& rest, std::int64_t count,
                                                std::int64_t& index) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    std::uint64_t digits = 0;
    std::memcpy(&digits, rest.data(), sizeof digits);
    digits ^= ones * '0';
    const std::uint64_t others = (digits | (digits + ones * 6)) & ones * 0xf0;
    std::size_t length = std::countr_zero(others) / 8;
    if (length == 0) return false;
    digits <<= 64 - 8 * length;
    digits = (digits * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
    digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
    index = static_cast<std::int64_t>((digits * (10'000ULL << 32 | 1)) >> 32);
    for (; length < rest.size() && length < 10 && is_digit(rest[length]); ++length) {
      index = 10 * index + (rest[length] - '0');
    }
    if (length < rest.size() && !is_space(rest[length])) return false;
    while (length < rest.size() && is_space(rest[length])) ++length;
    rest.remove_prefix(length);
    --index;
    return index >= 0 && index < count;
  }

  /// The quick way. False where `checked_entry` has to look.
  bool take_indices(MarketEntry& entry) const {
    const std::string_view all = input_.bytes();
    std::string_view& rest = entry.value;
    return std::endian::native == std::endian::little && all.end() - rest.end() >= 8 &&
           take_index(rest, header_.rows, entry.cell.row) &&
           (header_.is_vector || take_index(rest, header_.columns, entry.cell.column)) &&
           rest.empty() == (header_.field == MarketField::pattern);
  }

  [[nodiscard]] MarketEntry checked_entry(std::string_view line) const;
  /// An array lists its columns in turn, and with symmetry only their lower parts.
  [[nodiscard]] Cell cell_after(Cell cell, std::int64_t steps) const;
  [[nodiscard]] std::size_t index_fields() const { return header_.is_vector ? 1 : 2; }
  [[nodiscard]] std::int64_t whole_number(std::string_view word, std::string_view what,
                                          std::int64_t least, std::int64_t most) const;
  void expect_fields(std::string_view line, std::size_t count) const;
  std::string_view take_line();
  void read_banner();
  void read_sizes();
  [[noreturn]] void reject_count(const Context& context,
                                 const std::vector<MarketPiece>& pieces) const;

  Input input_;
  std::string_view body_;  ///< What follows the header.
  MarketHeader header_;
};

}  // namespace gapless
