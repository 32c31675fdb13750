// The header of NumPy's array format. Errors are of bad input, and name no file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gapless {

constexpr std::string_view npy_magic = "\x93NUMPY";

struct ArrayHeader {
  std::string_view type;  ///< Such as "f8".
  bool is_swapped = false;
  bool is_fortran = false;
  bool is_vector = false;
  std::int64_t rows = 0;
  std::int64_t columns = 1;
  std::string_view data;
};

/// So many bytes tell the size of the whole header.
constexpr std::size_t npy_start_size = 12;
std::size_t npy_header_size(std::string_view start);

/// The result has views into `bytes`, which hold at least the header.
ArrayHeader parse_npy_header(std::string_view bytes);

/// For an array in this machine's byte order, row after row.
std::string npy_header_text(const ArrayHeader& header);

}  // namespace gapless
