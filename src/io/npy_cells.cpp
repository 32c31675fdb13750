#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/arithmetic.hpp"
#include "io/batches.hpp"
#include "io/npy.hpp"
#include "io/value_parser.hpp"
#include "table/reshape.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

/// Reads an array where it lies in its file.
template <class Stored, class T>
class ArrayCells final : public CellStore {
 public:
  ArrayCells(Input input, const ArrayHeader& header, ValueParser parser)
      : CellStore(header.rows, header.columns),
        input_(std::move(input)),
        header_(header),
        parser_(std::move(parser)) {}

  [[nodiscard]] Matrix block(RowRange rows, ColumnRange columns) const override {
    DenseMatrix<T> cells = all_holes<T>(rows.size(), columns.size());
    read(rows, columns, cells.values.data(), cells.columns);
    return cells;
  }

  [[nodiscard]] DenseMatrix<T> all(const Context& context) const {
    DenseMatrix<T> cells = all_holes<T>(rows(), columns());
    const bool by_columns = header_.is_fortran;
    const std::int64_t lines = by_columns ? columns() : rows();
    const std::int64_t grain =
        by_columns ? std::max(lines_per_strip, rows_per_piece(rows())) : rows_per_piece(columns());
    read_pieces(context, ceil_div(lines, grain), [&](std::int64_t piece) {
      const RowRange part{piece * grain, std::min(lines, (piece + 1) * grain)};
      if (by_columns) return read({0, rows()}, part, &cells(0, part.begin), columns());
      read(part, {0, columns()}, &cells(part.begin, 0), columns());
    });
    return cells;
  }

 private:
  static constexpr std::int64_t lines_per_strip = 16;
  static constexpr std::int64_t values_per_read = 1 << 15;

  /// A line is what the file stores in one run: a row, or in Fortran order a column.
  void read(RowRange rows, ColumnRange columns, T* cells, std::int64_t row_stride) const {
    const bool by_columns = header_.is_fortran;
    const RowRange lines = by_columns ? columns : rows;
    const RowRange along = by_columns ? rows : columns;
    const std::int64_t length = by_columns ? this->rows() : this->columns();
    const std::int64_t at_once = along.size() == length ? 1 + values_per_read / length : 1;
    std::vector<Stored> numbers;
    for (std::int64_t first = lines.begin; first < lines.end; first += at_once) {
      const std::int64_t count = std::min(at_once, lines.end - first);
      for (std::int64_t start = 0; start < along.size(); start += values_per_read) {
        const std::int64_t run = std::min(values_per_read, along.size() - start);
        const std::int64_t place = first * length + along.begin + start;
        numbers.resize(count * run);
        fetch(place, numbers);
        for (std::int64_t line = 0; line < count; ++line) {
          const std::int64_t own = first + line - lines.begin;
          T* target = cells + (by_columns ? start * row_stride + own : own * row_stride + start);
          convert({&numbers[line * run], static_cast<std::size_t>(run)}, place + line * length,
                  target, by_columns ? row_stride : 1);
        }
      }
    }
  }

  void fetch(std::int64_t place, std::span<Stored> numbers) const {
    const std::span bytes(reinterpret_cast<char*>(numbers.data()), numbers.size_bytes());
    input_.copy(header_.data.data() + place * sizeof(Stored), bytes);
    for (std::size_t at = 0; header_.is_swapped && at < bytes.size(); at += sizeof(Stored)) {
      std::ranges::reverse(bytes.subspan(at, sizeof(Stored)));
    }
  }

  void convert(std::span<const Stored> numbers, std::int64_t place, T* cells,
               std::int64_t stride) const {
    constexpr T limit = std::is_integral_v<Stored> ? 0x1p53 - 1 : std::numeric_limits<T>::max();
    for (std::int64_t at = 0; at < std::ssize(numbers); ++at) {
      const T value = cells[at * stride] = parser_.screen(static_cast<T>(numbers[at]));
      if (std::abs(value) > limit) reject(place + at, numbers[at]);
    }
  }

  [[noreturn]] void reject(std::int64_t place, Stored number) const {
    const bool by_columns = header_.is_fortran;
    input_.reject(fmt::format(
        "[{}, {}] is {}, which is {}; replace it, or add --missing {} to read it as a hole",
        by_columns ? place % rows() : place / columns(),
        by_columns ? place / rows() : place % columns(), number,
        std::isinf(number) ? "not finite" : "too large to keep exactly", number));
  }

  Input input_;
  ArrayHeader header_;
  ValueParser parser_;
};

template <class Stored, class T = double>
void read_as(const Context& context, const Input& input, const ArrayHeader& header,
             const ReadOptions& options, const Allowance& allowance, Reading& reading) {
  const std::int64_t stored = header.data.size() / sizeof(Stored);
  if (stored / header.rows != header.columns ||
      header.data.size() != header.rows * header.columns * sizeof(Stored)) {
    input.reject(
        fmt::format("the header promises {} x {} numbers and the file holds {}; save or "
                    "copy the array again",
                    header.rows, header.columns, stored));
  }
  auto cells = std::make_shared<ArrayCells<Stored, T>>(input, header, ValueParser(options.missing));
  const std::int64_t copies = options.time_axis == 1 ? 2 : 1;
  if (allowance.holds(input, copies * stored * sizeof(T))) {
    reading.table.values = cells->all(context);
  } else {
    reading.table.values = DenseMatrix<T>{header.rows, header.columns};
    reading.store = std::move(cells);
    reading.layout_bytes = input.held_bytes();
  }
}

struct CellType {
  std::string_view code;
  decltype(&read_as<double>) read;
};

constexpr std::array<CellType, 11> cell_types = {{
    {"f4", read_as<float, float>},
    {"f8", read_as<double>},
    {"i1", read_as<std::int8_t>},
    {"i2", read_as<std::int16_t>},
    {"i4", read_as<std::int32_t>},
    {"i8", read_as<std::int64_t>},
    {"b1", read_as<std::uint8_t>},
    {"u1", read_as<std::uint8_t>},
    {"u2", read_as<std::uint16_t>},
    {"u4", read_as<std::uint32_t>},
    {"u8", read_as<std::uint64_t>},
}};

}  // namespace

void read_array_cells(const Context& context, const Input& input, const ArrayHeader& header,
                      const ReadOptions& options, const Allowance& allowance, Reading& reading) {
  const auto* type = std::ranges::find(cell_types, header.type, &CellType::code);
  if (type == cell_types.end()) {
    input.reject(fmt::format("the array's type is {}; convert it to float32, float64 or integers",
                             excerpt(header.type)));
  }
  type->read(context, input, header, options, allowance, reading);
}

}  // namespace gapless
