#pragma once

#include <string>

#include "gapless/feature_files.hpp"

namespace gapless {

/// Makes `file` what `options.as` asks for. Messages call it `name`.
void convert_structure(const Context& context, const std::string& name,
                       const StructureOptions& options, StructureFile& file);

}  // namespace gapless
