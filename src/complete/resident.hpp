// `fill` with the table and all its work in memory, and how much memory that takes.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "gapless/fill.hpp"

namespace gapless {

FilledTable fill_resident(const Context& context, const FillOptions& options, const Table& table);
FilledCells fill_resident(const Context& context, const FillOptions& options, const Table& table,
                          std::span<const Cell> wanted);

struct TableSize {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t stored = 0;  ///< All cells if it is dense, and else the known ones.
  int value_bytes = 8;
  bool is_sparse = false;
  bool has_time = false;
};

TableSize size_of(const Table& table);

/// An estimate of what a fill takes of the host beside the table, with the filled table if
/// `is_whole`.
std::int64_t resident_bytes(const TableSize& size, const FillOptions& options, bool is_whole);

/// For `work` that cannot stream: throws if the table and such a fill exceed `Context::memory`.
void require_resident(const Context& context, std::string_view work, const FillOptions& options,
                      const Table& table, bool is_whole);

}  // namespace gapless
