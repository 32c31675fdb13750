// The entries of a model file that intervals are made from. A model may lack them.
#pragma once

#include "complete/model_parts.hpp"
#include "store/entries.hpp"

namespace gapless {

void add_intervals(const Model::Parts& parts, Archive& archive);
void read_intervals(Entries& entries, int columns, Model::Parts& parts);

}  // namespace gapless
