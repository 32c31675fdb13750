// NumPy's array format.
#pragma once

#include "gapless/files.hpp"
#include "io/allowance.hpp"
#include "io/input.hpp"
#include "io/reading.hpp"

namespace gapless {

constexpr std::string_view npy_magic = "\x93NUMPY";

struct ArrayHeader {
  std::string_view type;  ///< Such as "f8".
  bool is_swapped = false;
  bool is_fortran = false;
  bool is_vector = false;
  std::int64_t rows = 0;
  std::int64_t columns = 1;
  std::string_view data;
};

Reading read_npy(const Context& context, const Input& input, const ReadOptions& options,
                 const Allowance& allowance);

/// Gives `reading` its cells, or a store that reads them in place.
void read_array_cells(const Context& context, const Input& input, const ArrayHeader& header,
                      const ReadOptions& options, const Allowance& allowance, Reading& reading);

/// Writes the known cells with their fills: float32 if `shape` is, else float64.
void write_npy(const Context& context, const Matrix& shape, const Bands& bands, bool as_vector,
               Output& output);

}  // namespace gapless
