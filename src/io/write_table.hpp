// Writing tables that have no file's layout to follow.
#pragma once

#include <optional>
#include <string>

#include "io/reading.hpp"

namespace gapless {

/// The format that the ending of `path` names, apart from ".gz".
std::optional<FileFormat> format_of_path(const std::string& path);

/// The delimiter for a copy at `output` of the CSV file at `input`, which has `delimiter`.
char delimiter_of_copy(const std::string& input, char delimiter, const std::string& output);

/// Makes `output` at `path` such a copy, for text that is written in `dialect`.
void follow_dialect(Output& output, const std::string& path, const std::string& input,
                    const Dialect& dialect);

/// Throw if a table of this shape and kind is too sparse for that output.
void check_writable(const Matrix& shape, std::optional<FileFormat> format);
void check_holes_listable(const Matrix& shape);
/// Throws unless `path` may take the answers for wanted cells.
void check_answers_path(const std::string& path);

/// The CSV file whose dialect a new one takes.
struct Likeness {
  std::string path;
  Dialect dialect;
};

/// As the public `write_table`, with the cells that `bands` know. Rows and columns without labels
/// count from `first_number`.
void write_table(const Context& context, const Table& table, const Bands& bands, int first_number,
                 const std::string& path, Outputs& outputs, const Likeness& like = {});

/// Writes `row,column,value,lower,upper,status` for each hole.
void write_holes(const Context& context, const Table& table, const FileFills& fills,
                 int first_number, const std::string& path, Outputs& outputs);

}  // namespace gapless
