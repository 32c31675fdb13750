#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "core/progress.hpp"
#include "io/batches.hpp"
#include "io/limits.hpp"
#include "io/matrix_market.hpp"
#include "io/value_parser.hpp"
#include "table/numbers.hpp"
#include "table/observations.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

enum class Symmetry { general, symmetric, skew };

class MarketReader {
 public:
  MarketReader(const Input& input, const ReadOptions& options)
      : input_(input),
        parser_(options.missing),
        rest_(trim(input.bytes())),
        trail_(input),
        layout_{input} {}

  Reading read(const Context& context, Duplicates duplicates, const Allowance& allowance) && {
    read_banner();
    const std::int64_t entries = read_sizes();
    // An entry takes at least two bytes of the file; where not, there is a better complaint.
    const std::int64_t expected =
        std::min(entries, std::ssize(rest_) / 2) * (symmetry_ == Symmetry::general ? 1 : 2);
    constexpr std::int64_t text_bytes = sizeof(std::string_view);
    const bool is_held = allowance.holds(input_, (EntryList::held_bytes + text_bytes) * expected);
    layout_.entries = EntryList(is_held, expected);
    layout_.text = SpooledArray<std::string_view>(is_held);
    if (is_held) layout_.text.held().reserve(expected);
    read_entries(context, entries);

    Reading reading{.layout_bytes = input_.held_bytes() + (is_held ? text_bytes * expected : 0),
                    .format = FileFormat::matrix_market,
                    .description = "Matrix Market",
                    .naming = {.first_number = 1}};
    if (is_pattern_) {
      reading.warnings.push_back(
          fmt::format("{}: is a pattern without values; each entry is read as 1", input_.name()));
    }
    const auto reject = [&](std::int64_t earlier, std::int64_t later, Cell cell) {
      const auto place_of = [&](std::int64_t entry) {
        return layout_.text.read(entry, 1)[0].data();
      };
      reject_clash(input_, place_of(earlier), place_of(later),
                   fmt::format("entry ({}, {})", cell.row + 1, cell.column + 1));
    };
    layout_.entries.gather(context, input_, allowance,
                           {list_.rows, list_.columns, layout_.is_array, duplicates, reject},
                           reading);
    reading.rewrite = std::bind_front(rewrite_matrix_market, std::move(layout_));
    return reading;
  }

 private:
  [[noreturn]] void reject_line(std::string_view cause) const {
    input_.reject(line_.data(), cause);
  }

  void take_line() {
    const std::size_t length = std::min(rest_.find('\n'), rest_.size());
    check_line_length(input_, rest_.substr(0, length));
    line_ = trim(trail_(rest_.substr(0, length)));
    rest_.remove_prefix(std::min(length + 1, rest_.size()));
    words_.clear();
    for (std::string_view left = line_; !left.empty() && words_.size() < most_fields_in_line;) {
      words_.emplace_back(left.begin(), std::ranges::find_if(left, is_space));
      left = trim(left.substr(words_.back().size()));
    }
  }

  /// Moves to the next line that is neither blank nor a comment. False at the end of the file.
  bool take_data_line() {
    while (!rest_.empty()) {
      take_line();
      if (line_.starts_with('%')) {
        if (list_.rows == 0) layout_.comments.append(line_) += '\n';
      } else if (!line_.empty()) {
        return true;
      }
    }
    return false;
  }

  void expect_words(std::size_t count) const {
    if (words_.size() == count) return;
    reject_line(fmt::format("has {} fields where this kind of Matrix Market file has {}",
                            words_.size(), count));
  }

  [[nodiscard]] std::int64_t whole_number(std::size_t word, std::string_view what,
                                          std::int64_t least, std::int64_t most) const {
    const auto number = parse_integer(words_[word]);
    if (number && *number >= least && *number <= most) return *number;
    reject_line(fmt::format("the {} is {}; it must be a whole number from {} to {}", what,
                            excerpt(words_[word]), least, most));
  }

  void read_banner() {
    take_line();
    std::array<std::string, 5> banner;
    for (std::size_t at = 0; at < std::min(banner.size(), words_.size()); ++at) {
      banner[at] = lower_case(words_[at]);
    }
    const auto& [mark, object, format, field, symmetry] = banner;
    if (field == "complex") reject_line("holds complex numbers; save the two parts separately");
    is_vector_ = object == "vector";
    is_pattern_ = field == "pattern";
    layout_.is_array = format == "array";
    if (is_one_of(symmetry, {"symmetric", "hermitian"})) symmetry_ = Symmetry::symmetric;
    if (symmetry == "skew-symmetric") symmetry_ = Symmetry::skew;
    const bool valid =
        has_market_banner(mark) && (is_vector_ || object == "matrix") &&
        (layout_.is_array ? !is_pattern_ : format == "coordinate") &&
        is_one_of(field, {"real", "double", "integer", "unsigned-integer", "pattern"}) &&
        (symmetry_ == Symmetry::general ? symmetry == "general" : !is_vector_);
    if (!valid) {
      reject_line("is not a banner such as \"%%MatrixMarket matrix coordinate real general\"");
    }
  }

  /// Returns the number of entries.
  std::int64_t read_sizes() {
    if (!take_data_line()) reject_line("the file ends before the line that gives its size");
    expect_words(index_words() + !layout_.is_array);
    // Even a sparse matrix takes memory for each row, so a tiny file cannot claim billions.
    constexpr std::int64_t always_allowed = 100'000'000;
    const std::int64_t most = std::clamp<std::int64_t>(std::ssize(rest_), always_allowed,
                                                       std::numeric_limits<std::int32_t>::max());
    const std::int64_t rows = list_.rows = whole_number(0, "number of rows", 1, most);
    list_.columns = is_vector_ ? 1 : whole_number(1, "number of columns", 1, most);
    if (symmetry_ != Symmetry::general && rows != list_.columns) {
      reject_line("a symmetric matrix must be square");
    }
    if (!layout_.is_array) {
      return whole_number(index_words(), "number of entries", 0,
                          std::numeric_limits<std::int64_t>::max());
    }
    if (symmetry_ == Symmetry::general) return rows * list_.columns;
    return rows * (symmetry_ == Symmetry::skew ? rows - 1 : rows + 1) / 2;
  }

  [[nodiscard]] std::size_t index_words() const { return is_vector_ ? 1 : 2; }

  /// An array lists its columns in turn, and with symmetry only their lower parts.
  [[nodiscard]] std::int64_t first_row_of(std::int64_t column) const {
    return symmetry_ == Symmetry::general ? 0 : column + (symmetry_ == Symmetry::skew);
  }

  void read_entries(const Context& context, std::int64_t entries) {
    constexpr std::int64_t entries_per_report = 1 << 18;
    Cell next{first_row_of(0), 0};
    for (std::int64_t entry = 0; entry < entries; ++entry) {
      if (!take_data_line()) {
        reject_line(
            fmt::format("the file ends after {} of its {} entries; copy it again", entry, entries));
      }
      if (layout_.is_array) {
        expect_words(1);
        add_entry(next);
        if (++next.row == list_.rows) next = {first_row_of(next.column + 1), next.column + 1};
      } else {
        expect_words(index_words() + !is_pattern_);
        add_entry({whole_number(0, "row", 1, list_.rows) - 1,
                   is_vector_ ? 0 : whole_number(1, "column", 1, list_.columns) - 1});
      }
      if (entry % entries_per_report == 0) {
        report_progress(context, "reading", static_cast<double>(entry) / entries);
      }
    }
    if (take_data_line()) {
      reject_line(fmt::format("is past the {} entries that the size line gives", entries));
    }
    if (layout_.is_array && symmetry_ == Symmetry::skew) {
      for (std::int64_t row = 0; row < list_.rows; ++row) add({row, row}, 0, {});
    }
    flush();
  }

  void add_entry(Cell cell) {
    const std::string_view text = is_pattern_ ? line_.substr(0, 0) : words_.back();
    const auto value = is_pattern_ ? 1 : parser_.parse(text);
    if (!value) reject_value(input_, text, "this entry");
    add(cell, *value, text);
    if (symmetry_ != Symmetry::general && cell.row != cell.column) {
      add({cell.column, cell.row}, symmetry_ == Symmetry::skew ? -*value : *value, text);
    }
  }

  void add(Cell cell, double value, std::string_view text) {
    list_.row.push_back(static_cast<std::int32_t>(cell.row));
    list_.column.push_back(static_cast<std::int32_t>(cell.column));
    list_.value.push_back(value);
    texts_.push_back(text);
    if (std::ssize(texts_) == lines_per_piece) flush();
  }

  void flush() {
    layout_.entries.append(std::exchange(list_, {list_.rows, list_.columns}));
    layout_.text.append(texts_);
    texts_.clear();
  }

  const Input& input_;
  ValueParser parser_;
  std::string_view rest_;
  Trail trail_;
  std::string_view line_;
  std::vector<std::string_view> words_;
  bool is_vector_ = false;
  bool is_pattern_ = false;
  Symmetry symmetry_ = Symmetry::general;
  Observations list_;  ///< The latest entries.
  std::vector<std::string_view> texts_;
  MarketLayout layout_;
};

}  // namespace

bool has_market_banner(std::string_view bytes) {
  const std::string start = lower_case(trim(bytes.substr(0, 100)));
  return start.starts_with("%%matrixmarket") || start.starts_with("%matrixmarket");
}

Reading read_matrix_market(const Context& context, const Input& input, const ReadOptions& options,
                           const Allowance& allowance) {
  return MarketReader(input, options).read(context, options.duplicates, allowance);
}

}  // namespace gapless
