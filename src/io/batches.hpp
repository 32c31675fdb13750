// Parallel work that pauses now and then, to report progress and to honour a stop.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"
#include "io/output.hpp"

namespace gapless {

/// Calls `task(0)` to `task(count - 1)`. The first task to fail decides the error. Soon after
/// each, `collect` is called with the same number, in order and on the caller's thread.
void read_pieces(const Context& context, std::int64_t count,
                 const std::function<void(std::int64_t)>& task,
                 const std::function<void(std::int64_t)>& collect = {});

/// Cuts `[0, count)` into ranges of `grain`, lets `print(begin, end, text)` make the text of each,
/// and writes the texts in order.
void write_pieces(const Context& context, Output& output, std::int64_t count, std::int64_t grain,
                  const std::function<void(std::int64_t, std::int64_t, std::string&)>& print);

/// The same, with `print(row, text)` called for each row of `matrix`.
void write_rows(const Context& context, Output& output, const Matrix& matrix,
                const std::function<void(std::int64_t, std::string&)>& print);

/// How many lines of a few fields make a piece that is worth a task.
constexpr std::int64_t lines_per_piece = 1 << 15;

/// How many rows of a table make a piece that is worth a task.
std::int64_t rows_per_piece(std::int64_t columns);

}  // namespace gapless
