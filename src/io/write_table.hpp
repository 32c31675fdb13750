// Writing tables that have no file's layout to follow.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "io/reading.hpp"

namespace gapless {

/// The format that the ending of `path` names, apart from ".gz".
std::optional<FileFormat> format_of_path(const std::string& path);

/// The delimiter for a copy at `output` of the CSV file at `input`, which has `delimiter`.
char delimiter_of_copy(const std::string& input, char delimiter, const std::string& output);

/// As the public `write_table`; rows and columns without labels count from `first_number`.
void write_table(const Context& context, const Table& table, int first_number,
                 const std::string& path, Outputs& outputs);

using AnswerFor = std::function<Answer(std::int64_t row, std::int64_t column)>;

/// Writes `row,column,value,lower,upper,status` for each hole of `table`.
void write_holes(const Context& context, const Table& table, int first_number,
                 const AnswerFor& answer_for, const std::string& path, Outputs& outputs);

}  // namespace gapless
