// NumPy's array format.
#pragma once

#include "gapless/files.hpp"
#include "io/input.hpp"
#include "io/reading.hpp"

namespace gapless {

constexpr std::string_view npy_magic = "\x93NUMPY";

Reading read_npy(const Context& context, const Input& input, const ReadOptions& options);

/// Writes `known` with its holes taken from `filled`: float32 if `known` is, else float64.
void write_npy(const Context& context, const Matrix& known, const Matrix& filled, bool as_vector,
               Output& output);

}  // namespace gapless
