#pragma once

#include "gapless/table.hpp"

namespace gapless {

/// Throws unless a table keeps the promises of its types; callers may have built it themselves.
void check_table(const Table& table);
/// The same without a look at the cells.
void check_layout(const Table& table);
/// The same for a table whose matrix has a shape, while its values lie elsewhere.
void check_hollow_layout(const Table& table);
void check_matrix(const Matrix& matrix);

}  // namespace gapless
