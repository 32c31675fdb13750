// The Matrix Market exchange format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gapless/files.hpp"
#include "io/input.hpp"
#include "io/reading.hpp"

namespace gapless {

/// The entries of a file in their order, with symmetry spelled out.
struct MarketLayout {
  Input input;
  bool is_array = false;
  std::string comments;
  std::vector<std::int32_t> row;
  std::vector<std::int32_t> column;
  std::vector<std::string_view> text;
  std::vector<bool> is_repeat;
};

bool has_market_banner(std::string_view bytes);

Reading read_matrix_market(const Context& context, const Input& input, const ReadOptions& options);

/// Always writes a real, general matrix, since fills need be neither whole nor symmetric.
void rewrite_matrix_market(const MarketLayout& layout, const Context& context, const Table& table,
                           const Matrix& filled, Output& output);

/// Writes the known cells of `matrix` as coordinates.
void write_matrix_market(const Context& context, const Matrix& matrix, Output& output);

}  // namespace gapless
