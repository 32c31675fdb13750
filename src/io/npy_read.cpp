#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/arithmetic.hpp"
#include "io/batches.hpp"
#include "io/npy.hpp"
#include "io/value_parser.hpp"
#include "table/numbers.hpp"
#include "table/reshape.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

struct ArrayHeader {
  std::string_view type;  ///< Such as "f8".
  bool is_swapped = false;
  bool is_fortran = false;
  bool is_vector = false;
  std::int64_t rows = 0;
  std::int64_t columns = 1;
  std::string_view data;
};

[[noreturn]] void reject_header(const Input& input) {
  input.reject("the NumPy header is damaged or cut short; save the array again");
}

/// What follows `key` in the header's Python dictionary.
std::string_view entry(const Input& input, std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) reject_header(input);
  return trim(dictionary.substr(colon + 1));
}

void parse_shape(const Input& input, std::string_view tuple, ArrayHeader& header) {
  const std::size_t close = tuple.find(')');
  if (!tuple.starts_with('(') || close == std::string_view::npos) reject_header(input);
  std::vector<std::int64_t> sizes;
  for (std::string_view rest = tuple.substr(1, close - 1); !trim(rest).empty();) {
    const std::size_t comma = std::min(rest.find(','), rest.size());
    sizes.push_back(parse_integer(trim(rest.substr(0, comma))).value_or(-1));
    if (sizes.back() < 0) reject_header(input);
    rest.remove_prefix(std::min(comma + 1, rest.size()));
  }
  if (sizes.empty() || sizes.size() > 2) {
    input.reject(
        fmt::format("the array has {} dimensions; reshape it to one or two", sizes.size()));
  }
  if (std::ranges::count(sizes, 0) > 0) input.reject("the array is empty");
  header.is_vector = sizes.size() == 1;
  header.rows = sizes.front();
  header.columns = header.is_vector ? 1 : sizes.back();
}

ArrayHeader parse_header(const Input& input) {
  std::string_view rest = input.bytes().substr(npy_magic.size());
  if (rest.size() < 6 || rest[0] < 1 || rest[0] > 3) reject_header(input);
  const std::size_t length_bytes = rest[0] == 1 ? 2 : 4;
  std::size_t length = 0;
  for (std::size_t at = 0; at < length_bytes; ++at) {
    length |= std::size_t{static_cast<unsigned char>(rest[2 + at])} << (8 * at);
  }
  rest.remove_prefix(2 + length_bytes);
  if (rest.size() < length) reject_header(input);
  const std::string_view dictionary = rest.substr(0, length);

  ArrayHeader header{.data = rest.substr(length)};
  const std::string_view type = entry(input, dictionary, "descr");
  if (type.starts_with('[')) input.reject("holds records; save a plain array of numbers");
  if (type.size() < 4) reject_header(input);
  header.is_swapped = type[1] == (std::endian::native == std::endian::little ? '>' : '<');
  header.type = type.substr(2, type.find(type[0], 2) - 2);
  header.is_fortran = entry(input, dictionary, "fortran_order").starts_with("True");
  parse_shape(input, entry(input, dictionary, "shape"), header);
  return header;
}

template <class Stored>
Stored load(const char* at, bool is_swapped) {
  std::array<char, sizeof(Stored)> bytes;
  std::memcpy(bytes.data(), at, bytes.size());
  if (is_swapped) std::ranges::reverse(bytes);
  return std::bit_cast<Stored>(bytes);
}

template <class Stored, class T = double>
Matrix read_cells(const Context& context, const Input& input, const ArrayHeader& header,
                  const ValueParser& parser) {
  const std::int64_t stored = header.data.size() / sizeof(Stored);
  if (stored / header.rows != header.columns ||
      header.data.size() != header.rows * header.columns * sizeof(Stored)) {
    input.reject(
        fmt::format("the header promises {} x {} numbers and the file holds {}; save or "
                    "copy the array again",
                    header.rows, header.columns, stored));
  }
  DenseMatrix<T> matrix = all_holes<T>(header.rows, header.columns);
  const std::int64_t row_stride = (header.is_fortran ? 1 : header.columns) * sizeof(Stored);
  const std::int64_t column_stride = (header.is_fortran ? header.rows : 1) * sizeof(Stored);
  const auto read_row = [&](std::int64_t row) {
    const char* at = header.data.data() + row * row_stride;
    for (std::int64_t column = 0; column < matrix.columns; ++column) {
      const auto number = load<Stored>(at + column * column_stride, header.is_swapped);
      const T value = parser.screen(static_cast<T>(number));
      constexpr T limit = std::is_integral_v<Stored> ? 0x1p53 - 1 : std::numeric_limits<T>::max();
      if (std::abs(value) > limit) {
        input.reject(fmt::format(
            "[{}, {}] is {}, which is {}; replace it, or add --missing {} to read it as a hole",
            row, column, number, std::isinf(value) ? "not finite" : "too large to keep exactly",
            number));
      }
      matrix(row, column) = value;
    }
  };
  const std::int64_t grain = rows_per_piece(matrix.columns);
  read_pieces(context, ceil_div(matrix.rows, grain), [&](std::int64_t piece) {
    const std::int64_t end = std::min(matrix.rows, (piece + 1) * grain);
    for (std::int64_t row = piece * grain; row < end; ++row) read_row(row);
  });
  return matrix;
}

struct CellType {
  std::string_view code;
  Matrix (*read)(const Context&, const Input&, const ArrayHeader&, const ValueParser&);
};

constexpr std::array<CellType, 11> cell_types = {{
    {"f4", read_cells<float, float>},
    {"f8", read_cells<double>},
    {"i1", read_cells<std::int8_t>},
    {"i2", read_cells<std::int16_t>},
    {"i4", read_cells<std::int32_t>},
    {"i8", read_cells<std::int64_t>},
    {"b1", read_cells<std::uint8_t>},
    {"u1", read_cells<std::uint8_t>},
    {"u2", read_cells<std::uint16_t>},
    {"u4", read_cells<std::uint32_t>},
    {"u8", read_cells<std::uint64_t>},
}};

}  // namespace

Reading read_npy(const Context& context, const Input& input, const ReadOptions& options) {
  const ArrayHeader header = parse_header(input);
  const auto* type = std::ranges::find(cell_types, header.type, &CellType::code);
  if (type == cell_types.end()) {
    input.reject(fmt::format("the array's type is {}; convert it to float32, float64 or integers",
                             excerpt(header.type)));
  }
  return {.table = {type->read(context, input, header, ValueParser(options.missing))},
          .format = FileFormat::npy,
          .description = "NumPy array",
          .rewrite = [as_vector = header.is_vector](const Context& writing, const Table& table,
                                                    const Matrix& filled, Output& output) {
            write_npy(writing, table.values, filled, as_vector, output);
          }};
}

}  // namespace gapless
