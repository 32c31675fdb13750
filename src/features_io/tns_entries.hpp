#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "gapless/tensor_features.hpp"
#include "io/input.hpp"

namespace gapless::tns {

/// The entries with their indices as they are written, and no sizes.
struct Entries {
  SparseTensor tensor;
  /// Whether the values are all plain digits, and not all 1, as indices would be.
  bool values_resemble_indices = false;
};

/// Every line of `body`, a part of `input`, must have `order` indices, and a value or none.
Entries read_entries(const Context& context, const Input& input, std::string_view body, int order,
                     bool has_values);

}  // namespace gapless::tns
