// The entries of a model file that hold low-rank completion.
#pragma once

#include "complete/als_part.hpp"
#include "store/entries.hpp"

namespace gapless {

void add_als(const AlsPart& als, Archive& archive);
AlsPart read_als(Entries& entries, Method method, int columns);

}  // namespace gapless
