// Matrix Market files as tables: an absent entry is a hole, and a stored zero is data.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "gapless/files.hpp"
#include "io/entry_list.hpp"
#include "io/input.hpp"
#include "io/market_file.hpp"
#include "io/reading.hpp"

namespace gapless {

/// The entries of a file in their order, with symmetry spelled out.
struct MarketLayout {
  Input input;
  bool is_array = false;
  std::string comments;
  EntryList entries;
  SpooledArray<std::string_view> text;  ///< The spelling of each value, in the input.
};

Reading read_matrix_market(const Context& context, const Input& input, const ReadOptions& options,
                           const Allowance& allowance);

/// Always writes a real, general matrix, since fills need be neither whole nor symmetric.
void rewrite_matrix_market(const MarketLayout& layout, const Context& context, const Table& table,
                           const FileFills& fills, Output& output);

/// Writes the known cells as coordinates.
void write_matrix_market(const Context& context, const Bands& bands, Output& output);

}  // namespace gapless
