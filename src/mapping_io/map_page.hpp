#pragma once

#include <span>

#include "mapping_io/rule_file.hpp"

namespace gapless {

/// `results` are those of the first of the `columns`.
void write_map_page(const MapPaths& files, const MapSummary& summary, const NamedRules& rules,
                    const std::vector<std::string>& columns, std::span<const double> results,
                    Outputs& outputs);

}  // namespace gapless
