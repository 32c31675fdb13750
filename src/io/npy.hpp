// NumPy's array format.
#pragma once

#include "gapless/files.hpp"
#include "io/allowance.hpp"
#include "io/input.hpp"
#include "io/npy_header.hpp"
#include "io/reading.hpp"

namespace gapless {

Reading read_npy(const Context& context, const Input& input, const ReadOptions& options,
                 const Allowance& allowance);

/// Gives `reading` its cells, or a store that reads them in place.
void read_array_cells(const Context& context, const Input& input, const ArrayHeader& header,
                      const ReadOptions& options, const Allowance& allowance, Reading& reading);

/// Writes the known cells with their fills: float32 if `shape` is, else float64.
void write_npy(const Context& context, const Matrix& shape, const Bands& bands, bool as_vector,
               Output& output);

}  // namespace gapless
