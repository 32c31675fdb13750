#include "io/npy_header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/arithmetic.hpp"
#include "gapless/error.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

[[noreturn]] void reject(const std::string& cause) {
  throw Error(ErrorKind::bad_input, cause);
}

[[noreturn]] void reject_header() {
  reject("the NumPy header is damaged or cut short; save the array again");
}

/// What follows `key` in the header's Python dictionary.
std::string_view entry(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) reject_header();
  return trim(dictionary.substr(colon + 1));
}

void parse_shape(std::string_view tuple, ArrayHeader& header) {
  const std::size_t close = tuple.find(')');
  if (!tuple.starts_with('(') || close == std::string_view::npos) reject_header();
  std::vector<std::int64_t> sizes;
  for (std::string_view rest = tuple.substr(1, close - 1); !trim(rest).empty();) {
    const std::size_t comma = std::min(rest.find(','), rest.size());
    sizes.push_back(parse_integer(trim(rest.substr(0, comma))).value_or(-1));
    if (sizes.back() < 0) reject_header();
    rest.remove_prefix(std::min(comma + 1, rest.size()));
  }
  if (sizes.empty() || sizes.size() > 2) {
    reject(fmt::format("the array has {} dimensions; reshape it to one or two", sizes.size()));
  }
  if (std::ranges::count(sizes, 0) > 0) reject("the array is empty");
  header.is_vector = sizes.size() == 1;
  header.rows = sizes.front();
  header.columns = header.is_vector ? 1 : sizes.back();
}

/// The bytes before the dictionary: the magic, the version, and a length of two or four bytes.
std::size_t preamble_size(std::string_view bytes) {
  return npy_magic.size() + (bytes[npy_magic.size()] == 1 ? 4 : 6);
}

}  // namespace

std::size_t npy_header_size(std::string_view start) {
  if (!start.starts_with(npy_magic)) reject("this is no NumPy array; write it with numpy.save");
  if (start.size() < npy_start_size) reject_header();
  const char version = start[npy_magic.size()];
  if (version < 1 || version > 3) reject_header();
  std::size_t length = 0;
  for (std::size_t at = preamble_size(start); at > npy_magic.size() + 2; --at) {
    length = length << 8 | static_cast<unsigned char>(start[at - 1]);
  }
  constexpr std::size_t longest = 1 << 16;
  if (length > longest)
    reject("the NumPy header is longer than the limit of 64 KiB; save the array again");
  return preamble_size(start) + length;
}

ArrayHeader parse_npy_header(std::string_view bytes) {
  const std::size_t size = npy_header_size(bytes);
  if (bytes.size() < size) reject_header();
  const std::string_view dictionary = bytes.substr(0, size).substr(preamble_size(bytes));

  ArrayHeader header{.data = bytes.substr(size)};
  const std::string_view type = entry(dictionary, "descr");
  if (type.starts_with('[')) reject("holds records; save a plain array of numbers");
  if (type.size() < 4) reject_header();
  header.is_swapped = type[1] == (std::endian::native == std::endian::little ? '>' : '<');
  header.type = type.substr(2, type.find(type[0], 2) - 2);
  header.is_fortran = entry(dictionary, "fortran_order").starts_with("True");
  parse_shape(entry(dictionary, "shape"), header);
  return header;
}

std::string npy_header_text(const ArrayHeader& header) {
  constexpr std::int64_t alignment = 64;
  constexpr std::int64_t preamble = npy_magic.size() + 4;
  std::string dictionary =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},{}), }}",
                  std::endian::native == std::endian::little ? '<' : '>', header.type, header.rows,
                  header.is_vector ? "" : fmt::format(" {}", header.columns));
  const std::int64_t length = round_up(preamble + std::ssize(dictionary) + 1, alignment) - preamble;
  dictionary.resize(length - 1, ' ');
  const std::string version_and_length = {1, 0, static_cast<char>(length), 0};
  return std::string(npy_magic) + version_and_length + dictionary + '\n';
}

}  // namespace gapless
