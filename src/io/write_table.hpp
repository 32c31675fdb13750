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

/// As the public `write_table`, with the cells that `bands` know. Rows and columns without labels
/// count from `first_number`.
void write_table(const Context& context, const Table& table, const Bands& bands, int first_number,
                 const std::string& path, Outputs& outputs);

/// Writes `row,column,value,lower,upper,status` for each hole.
void write_holes(const Context& context, const Table& table, const FileFills& fills,
                 int first_number, const std::string& path, Outputs& outputs);

}  // namespace gapless
