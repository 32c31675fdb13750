// Tensors as text: a line for each entry, with its indices and then perhaps its value.
#pragma once

#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/feature_files.hpp"
#include "io/input.hpp"

namespace gapless {

/// `input` is `plain_text`. What had to be guessed is added to `warnings`, with the option that
/// settles it.
SparseTensor read_tns(const Context& context, const Input& input, const TnsOptions& options,
                      std::vector<std::string>& warnings);

}  // namespace gapless
