#pragma once

#include <string>

#include "gapless/feature_files.hpp"

namespace gapless {

/// Of the one file in `summary`: where its nonzeros are, histograms, top vertices and every scalar.
void write_feature_page(const Context& context, const StructureFile& file,
                        const FeatureSummary& summary, const std::string& path, Outputs& outputs);

/// Of several: a line for each.
void write_files_page(const FeatureSummary& summary, const std::string& path, Outputs& outputs);

}  // namespace gapless
