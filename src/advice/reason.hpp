#pragma once

#include <string>

#include "advice/traits.hpp"

namespace gapless {

/// What it is about the matrix that suits `format`, in a sentence or two.
std::string reason_for(SparseFormat format, const ProductTraits& traits, bool is_host);

}  // namespace gapless
