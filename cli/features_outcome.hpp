#pragma once

#include "gapless/feature_files.hpp"
#include "outcome.hpp"

namespace gapless::cli {

Outcome features_outcome(const FeaturePaths& paths, const FeatureSummary& summary);

/// The scalars for people: families of statistics as tables, and the rest in columns.
std::string scalar_lines(std::vector<Feature> scalars);

}  // namespace gapless::cli
