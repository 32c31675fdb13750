#include "io/market_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "core/progress.hpp"
#include "io/batches.hpp"
#include "io/limits.hpp"
#include "table/numbers.hpp"

namespace gapless {
namespace {

/// Removes the first word from `rest`, which has no padding, and returns it.
std::string_view take_market_word(std::string_view& rest) {
  const std::string_view word(rest.begin(), std::ranges::find_if(rest, is_space));
  rest = trim(rest.substr(word.size()));
  return word;
}

std::string_view from_banner(std::string_view bytes) {
  if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
  return trim(bytes);
}

}  // namespace

bool has_market_banner(std::string_view bytes) {
  const std::string start = lower_case(from_banner(bytes.substr(0, 100)));
  return start.starts_with("%%matrixmarket") || start.starts_with("%matrixmarket");
}

MarketFile::MarketFile(Input input) : input_(std::move(input)), body_(from_banner(input_.bytes())) {
  read_banner();
  read_sizes();
}

std::string_view MarketFile::take_line() {
  const std::string_view line = body_.substr(0, body_.find('\n'));
  check_line_length(input_, line);
  body_.remove_prefix(std::min(line.size() + 1, body_.size()));
  return trim(line);
}

void MarketFile::read_banner() {
  std::string_view rest = header_.banner = take_line();
  std::array<std::string, 5> words;
  for (std::string& word : words) word = lower_case(take_market_word(rest));
  const auto& [mark, object, format, field, symmetry] = words;
  header_.is_vector = object == "vector";
  header_.is_array = format == "array";
  if (field == "pattern") header_.field = MarketField::pattern;
  if (field == "complex") header_.field = MarketField::complex;
  if (symmetry == "symmetric") header_.symmetry = MarketSymmetry::symmetric;
  if (symmetry == "skew-symmetric") header_.symmetry = MarketSymmetry::skew;
  if (symmetry == "hermitian") header_.symmetry = MarketSymmetry::hermitian;
  const bool valid =
      has_market_banner(mark) && (header_.is_vector || object == "matrix") &&
      (header_.is_array ? field != "pattern" : format == "coordinate") &&
      is_one_of(field, {"real", "double", "integer", "unsigned-integer", "complex", "pattern"}) &&
      (header_.symmetry == MarketSymmetry::general ? symmetry == "general" : !header_.is_vector);
  if (valid) return;
  input_.reject(header_.banner.data(),
                "is not a banner such as \"%%MatrixMarket matrix coordinate real general\"");
}

void MarketFile::read_sizes() {
  std::string_view line = header_.banner;
  do {
    if (body_.empty()) {
      input_.reject(line.data(), "the file ends before the line that gives its size");
    }
    line = take_line();
    if (line.starts_with('%')) header_.comments.append(line) += '\n';
  } while (line.empty() || line.starts_with('%'));
  header_.size_line = line;
  expect_fields(line, index_fields() + !header_.is_array);

  // Even a sparse matrix takes memory for each row, so a tiny file cannot claim billions.
  constexpr std::int64_t always_allowed = 100'000'000;
  const std::int64_t most = std::clamp<std::int64_t>(std::ssize(body_), always_allowed,
                                                     std::numeric_limits<std::int32_t>::max());
  const auto take_size = [&](std::string_view what, std::int64_t limit) {
    return whole_number(take_market_word(line), what, 0, limit);
  };
  const std::int64_t rows = header_.rows = take_size("number of rows", most);
  header_.columns = header_.is_vector ? 1 : take_size("number of columns", most);
  if (header_.symmetry != MarketSymmetry::general && rows != header_.columns) {
    input_.reject(header_.size_line.data(), "a symmetric matrix must be square");
  }
  if (!header_.is_array) {
    header_.entries = take_size("number of entries", std::numeric_limits<std::int64_t>::max());
  } else if (header_.symmetry == MarketSymmetry::general) {
    header_.entries = rows * header_.columns;
  } else {
    header_.entries = rows * (header_.symmetry == MarketSymmetry::skew ? rows - 1 : rows + 1) / 2;
  }
}

std::vector<MarketPiece> MarketFile::pieces(const Context& context, bool lets_go) const {
  // Threads with small pieces get in each other's way at the edges of huge pages.
  const std::size_t piece_bytes = lets_go || body_.size() < 1 << 28 ? 1 << 20 : 1 << 22;
  // A piece has the lines that follow the line ends in its share of the bytes.
  const auto text_of = [&](std::size_t piece) {
    const std::string_view rest = body_.substr(piece * piece_bytes);
    const std::size_t begin = piece == 0 ? 0 : rest.substr(0, piece_bytes).find('\n');
    if (begin == std::string_view::npos) return rest.substr(0, 0);
    return rest.substr(0, rest.find('\n', piece_bytes)).substr(begin);
  };
  std::vector<MarketPiece> pieces(body_.size() / piece_bytes + 1);
  Context quiet = context;
  quiet.progress = nullptr;
  read_pieces(quiet, std::ssize(pieces), [&](std::int64_t at) {
    MarketPiece piece{.text = text_of(at)};
    for_each_line(piece.text, [&](std::string_view line) {
      if (line.size() > piece_bytes) check_line_length(input_, line);
      ++piece.entries;
    });
    if (lets_go) input_.let_go(piece.text);
    pieces[at] = piece;
  });

  std::int64_t entries = 0;
  for (MarketPiece& piece : pieces) {
    piece.first_entry = std::exchange(entries, entries + piece.entries);
  }
  if (entries != header_.entries) reject_count(context, pieces);
  Cell cell{header_.symmetry == MarketSymmetry::skew, 0};
  for (MarketPiece& piece : pieces) {
    if (header_.is_array) piece.first_cell = std::exchange(cell, cell_after(cell, piece.entries));
  }
  return pieces;
}

/// A stray line among the entries is the likelier cause, and is blamed first.
void MarketFile::reject_count(const Context& context,
                              const std::vector<MarketPiece>& pieces) const {
  read_pieces(context, std::ssize(pieces), [&](std::int64_t at) {
    std::int64_t entry = pieces[at].first_entry;
    for_each_line(pieces[at].text, [&](std::string_view line) {
      if (entry++ >= header_.entries) {
        input_.reject(line.data(), fmt::format("is past the {} entries that the size line gives",
                                               header_.entries));
      }
      expect_fields(header_.is_array ? line : checked_entry(line).line);
    });
    input_.let_go(pieces[at].text);
  });
  input_.reject(body_.data() + body_.size(),
                fmt::format("the file ends after {} of its {} entries; copy it again",
                            pieces.back().first_entry + pieces.back().entries, header_.entries));
}

Cell MarketFile::cell_after(Cell cell, std::int64_t steps) const {
  for (cell.row += steps; cell.row >= header_.rows && cell.column < header_.columns;) {
    ++cell.column;
    cell.row -= header_.rows;
    if (header_.symmetry != MarketSymmetry::general) {
      cell.row += cell.column + (header_.symmetry == MarketSymmetry::skew);
    }
  }
  return cell;
}

MarketEntry MarketFile::checked_entry(std::string_view line) const {
  expect_fields(line);
  MarketEntry entry{.line = line, .value = line};
  entry.cell.row = whole_number(take_market_word(entry.value), "row", 1, header_.rows) - 1;
  if (header_.is_vector) return entry;
  entry.cell.column = whole_number(take_market_word(entry.value), "column", 1, header_.columns) - 1;
  return entry;
}

std::int64_t MarketFile::whole_number(std::string_view word, std::string_view what,
                                      std::int64_t least, std::int64_t most) const {
  const auto number = parse_integer(word);
  if (number && *number >= least && *number <= most) return *number;
  input_.reject(word.data(), fmt::format("the {} is {}; it must be a whole number from {} to {}",
                                         what, excerpt(word), least, most));
}

void MarketFile::expect_fields(std::string_view line) const {
  const std::size_t parts =
      (header_.field != MarketField::pattern) + (header_.field == MarketField::complex);
  expect_fields(line, (header_.is_array ? 0 : index_fields()) + parts);
}

void MarketFile::expect_fields(std::string_view line, std::size_t count) const {
  std::size_t fields = 0;
  for (std::string_view rest = line; !rest.empty(); ++fields) take_market_word(rest);
  if (fields == count) return;
  input_.reject(line.data(),
                fmt::format("has {} field{} where this kind of Matrix Market file has {}", fields,
                            fields == 1 ? "" : "s", count));
}

}  // namespace gapless
