// Lines are counted first, so that each piece of the file can be read straight into its place.
#include "features_io/tns_entries.hpp"

#include <fmt/core.h>

#include <limits>

#include "core/huge_pages.hpp"
#include "core/parallel.hpp"
#include "features_io/tns_lines.hpp"
#include "io/batches.hpp"
#include "scale/budget.hpp"

namespace gapless::tns {
namespace {

struct Piece {
  std::string_view text;
  std::int64_t lines = 0;
  std::int64_t first_entry = 0;
  bool has_only_digits = true;
  bool has_only_ones = true;
};

std::vector<Piece> cut_into_pieces(std::string_view text) {
  constexpr std::size_t piece_bytes = 1 << 20;
  std::vector<Piece> pieces;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n', piece_bytes), text.size());
    pieces.push_back({text.substr(0, length)});
    text.remove_prefix(length);
  }
  return pieces;
}

/// Takes a field of up to 18 digits off `line`, or else nothing.
inline bool take_digits(std::string_view& line, std::int64_t& number) {
  const auto begin = std::ranges::find_if_not(line, is_blank);
  auto end = begin;
  std::uint64_t digits = 0;
  for (; end != line.end() && is_digit(*end); ++end) digits = 10 * digits + (*end - '0');
  if (end == begin || end - begin > 18 || (end != line.end() && !is_blank(*end))) return false;
  number = static_cast<std::int64_t>(digits);
  line = {end, line.end()};
  return true;
}

class EntryParser {
 public:
  EntryParser(const Input& input, int order, bool has_values)
      : input_(input), order_(order), has_values_(has_values) {}

  /// Without a `tensor` it only checks.
  void parse(Piece& shared, SparseTensor* tensor) const {
    Piece piece = shared;
    Trail trail(input_);
    std::string_view text = trail(piece.text);
    for (std::int64_t entry = piece.first_entry; entry < piece.first_entry + piece.lines; ++entry) {
      const std::string_view line = take_line(text);
      std::string_view rest = line;
      for (int mode = 0; mode < order_; ++mode) {
        std::int64_t index = 0;
        if (!take_digits(rest, index)) index = unusual_index(line, take_field(rest));
        if (tensor != nullptr) tensor->indices[mode][entry] = index;
      }
      if (has_values_) {
        std::int64_t whole = 0;
        const bool is_digits = piece.has_only_digits && take_digits(rest, whole);
        const double value = is_digits ? whole : unusual_value(line, take_field(rest));
        piece.has_only_digits = is_digits;
        piece.has_only_ones = piece.has_only_ones && value == 1;
        if (tensor != nullptr) tensor->values[entry] = value;
      }
      if (!take_field(rest).empty()) reject_fields(line);
    }
    shared = piece;
  }

 private:
  [[noreturn]] void reject_fields(std::string_view line) const {
    input_.reject(line.data(),
                  fmt::format("has {} fields where the first entry has {}. Mend the line, or if "
                              "those before it are a header, count them with --header-lines",
                              count_fields(line), order_ + has_values_));
  }

  [[nodiscard]] std::int64_t unusual_index(std::string_view line, std::string_view field) const {
    if (field.empty()) reject_fields(line);
    const auto index = parse_count(field);
    if (index && *index < std::numeric_limits<std::int64_t>::max()) return *index;
    input_.reject(line.data(),
                  fmt::format("{} is no index. Indices are whole numbers from 0 or 1 to 9.2e18, "
                              "with spaces or tabs between them",
                              excerpt(field)));
  }

  [[nodiscard]] double unusual_value(std::string_view line, std::string_view field) const {
    if (field.empty()) reject_fields(line);
    if (const auto value = parse_number(field)) return *value;
    input_.reject(line.data(),
                  fmt::format("the value {} is not a number such as 1.5 or 2e-3", excerpt(field)));
  }

  const Input& input_;
  int order_;
  bool has_values_;
};

template <class T>
void make_room(std::vector<T>& column, std::int64_t entries) {
  column.reserve(entries);
  prefer_huge_pages(column.data(), entries * sizeof(T));
  column.resize(entries);
}

}  // namespace

Entries read_entries(const Context& context, const Input& input, std::string_view body, int order,
                     bool has_values) {
  std::vector<Piece> pieces = cut_into_pieces(body);
  const int threads = thread_count(context);
  Context silent = context;
  silent.progress = nullptr;
  read_pieces(silent, std::ssize(pieces), [&](std::int64_t at) {
    Trail trail(input);
    std::string_view text = trail(pieces[at].text);
    std::int64_t lines = 0;
    while (!take_line(text).empty()) ++lines;
    pieces[at].lines = lines;
  });
  std::int64_t lines = 0;
  for (Piece& piece : pieces) {
    piece.first_entry = lines;
    lines += piece.lines;
  }

  const EntryParser parser(input, order, has_values);
  const auto parse_all = [&](SparseTensor* tensor) {
    read_pieces(context, std::ssize(pieces),
                [&](std::int64_t at) { parser.parse(pieces[at], tensor); });
  };
  // A field takes two bytes. With fewer, some line is short: it is found before memory is taken.
  const int columns = order + has_values;
  if (2 * lines * columns > std::ssize(body) + 1) parse_all(nullptr);
  require_memory("reading this tensor", lines * columns * std::int64_t{sizeof(double)},
                 host_budget(context));

  Entries entries;
  entries.tensor.indices.resize(order);
  parallel_for(threads, columns, [&](std::int64_t column) {
    if (column < order) return make_room(entries.tensor.indices[column], lines);
    make_room(entries.tensor.values, lines);
  });
  parse_all(&entries.tensor);
  entries.values_resemble_indices = std::ranges::all_of(pieces, &Piece::has_only_digits) &&
                                    !std::ranges::all_of(pieces, &Piece::has_only_ones);
  return entries;
}

}  // namespace gapless::tns
