// Robust PCA of a table, in any layout and with labels, and the files of its results.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gapless/files.hpp"
#include "gapless/pursuit.hpp"
#include "gapless/report.hpp"
#include "gapless/separate.hpp"

namespace gapless {

struct SeparatedTable {
  Matrix clean;                        ///< Dense, with every hole filled.
  std::vector<Optimality> optimality;  ///< Of each column, if there was a dictionary.
  std::int64_t known = 0;
  std::int64_t rank = 0;  ///< Of the dictionary, or else of the clean part.
  int iterations = 0;     ///< The most that a column took.
  bool converged = false;
  std::string device;
  std::vector<std::string> warnings;
};

/// Splits the table as a whole.
SeparatedTable separate_table(const Context& context, const PursuitOptions& options,
                              const Table& table);

/// Splits each column against the dictionary's columns, by default in the table's precision. Rows
/// are matched by label if both tables have the same labels, and else by position.
SeparatedTable separate_table(const Context& context, const SeparationOptions& options,
                              const Table& table, const Table& dictionary,
                              std::optional<Precision> precision = {});

/// The values less their clean part, in the memory of that part. Holes stay holes.
Matrix sparse_part(const Matrix& values, Matrix clean);

/// Writes a matrix of the table's shape with the labels of `file` and its way round, in the format
/// that the ending of `path` names.
void write_part(const Context& context, const TableFile& file, const Matrix& part,
                const std::string& path, Outputs& outputs);

/// A page that shows the columns with the largest rest, beside their clean parts.
void write_separation_report(const ReportOptions& options, const Table& table, const Matrix& clean,
                             const std::string& path, Outputs& outputs);

/// For the command's own use.
namespace detail {

/// Throws what `separate_table` would throw about the dictionary.
void check_dictionary(const Table& dictionary, const Table& table);

}  // namespace detail

}  // namespace gapless
