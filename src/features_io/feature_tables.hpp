// Features as CSV. Numbers read back exactly, and those that are not exact are labelled.
#pragma once

#include <string_view>
#include <vector>

#include "gapless/feature_files.hpp"
#include "io/output.hpp"

namespace gapless {

constexpr std::string_view feature_table_start = "file,kind,";

/// A line for each file, and a column for each feature that any has.
void write_feature_table(const std::vector<FileFeatures>& files,
                         const std::optional<AdviceOptions>& advice, Output& output);
void write_vertex_table(const Context& context, const FileFeatures& file, std::int64_t vertices,
                        Output& output);
void write_pair_table(const Context& context, const FileFeatures& file, Output& output);

}  // namespace gapless
