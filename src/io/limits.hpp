// Bounds on input, far above real use, that keep a damaged or hostile file from taking the machine.
#pragma once

#include <cstddef>
#include <string_view>

#include "io/input.hpp"

namespace gapless {

inline constexpr std::size_t longest_line = std::size_t{64} << 20;
inline constexpr std::size_t most_fields_in_line = std::size_t{1} << 20;
/// Of lists and objects in JSON and GML, and of elements in XML.
inline constexpr int deepest_nesting = 64;

/// Compressed input may always grow to the first size, and beyond it by the factor.
inline constexpr std::size_t freely_unpacked_bytes = std::size_t{256} << 20;
inline constexpr std::size_t most_expansion = 250;

/// Whether the brackets and braces of JSON nest deeper than that.
bool nests_too_deep(std::string_view json);

/// `line` is a part of `input`.
void check_line_length(const Input& input, std::string_view line);
[[noreturn]] void reject_many_fields(const Input& input, std::string_view line);

}  // namespace gapless
