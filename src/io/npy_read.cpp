#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "io/npy.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

[[noreturn]] void reject_header(const Input& input) {
  input.reject("the NumPy header is damaged or cut short; save the array again");
}

/// What follows `key` in the header's Python dictionary.
std::string_view entry(const Input& input, std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) reject_header(input);
  return trim(dictionary.substr(colon + 1));
}

void parse_shape(const Input& input, std::string_view tuple, ArrayHeader& header) {
  const std::size_t close = tuple.find(')');
  if (!tuple.starts_with('(') || close == std::string_view::npos) reject_header(input);
  std::vector<std::int64_t> sizes;
  for (std::string_view rest = tuple.substr(1, close - 1); !trim(rest).empty();) {
    const std::size_t comma = std::min(rest.find(','), rest.size());
    sizes.push_back(parse_integer(trim(rest.substr(0, comma))).value_or(-1));
    if (sizes.back() < 0) reject_header(input);
    rest.remove_prefix(std::min(comma + 1, rest.size()));
  }
  if (sizes.empty() || sizes.size() > 2) {
    input.reject(
        fmt::format("the array has {} dimensions; reshape it to one or two", sizes.size()));
  }
  if (std::ranges::count(sizes, 0) > 0) input.reject("the array is empty");
  header.is_vector = sizes.size() == 1;
  header.rows = sizes.front();
  header.columns = header.is_vector ? 1 : sizes.back();
}

ArrayHeader parse_header(const Input& input) {
  std::string_view rest = input.bytes().substr(npy_magic.size());
  if (rest.size() < 6 || rest[0] < 1 || rest[0] > 3) reject_header(input);
  const std::size_t length_bytes = rest[0] == 1 ? 2 : 4;
  std::size_t length = 0;
  for (std::size_t at = 0; at < length_bytes; ++at) {
    length |= std::size_t{static_cast<unsigned char>(rest[2 + at])} << (8 * at);
  }
  rest.remove_prefix(2 + length_bytes);
  if (rest.size() < length) reject_header(input);
  const std::string_view dictionary = rest.substr(0, length);

  ArrayHeader header{.data = rest.substr(length)};
  const std::string_view type = entry(input, dictionary, "descr");
  if (type.starts_with('[')) input.reject("holds records; save a plain array of numbers");
  if (type.size() < 4) reject_header(input);
  header.is_swapped = type[1] == (std::endian::native == std::endian::little ? '>' : '<');
  header.type = type.substr(2, type.find(type[0], 2) - 2);
  header.is_fortran = entry(input, dictionary, "fortran_order").starts_with("True");
  parse_shape(input, entry(input, dictionary, "shape"), header);
  return header;
}

}  // namespace

Reading read_npy(const Context& context, const Input& input, const ReadOptions& options,
                 const Allowance& allowance) {
  const ArrayHeader header = parse_header(input);
  Reading reading{
      .format = FileFormat::npy,
      .description = "NumPy array",
      .rewrite = [as_vector = header.is_vector](const Context& writing, const Table& table,
                                                const Bands& bands, Output& output) {
        write_npy(writing, table.values, bands, as_vector, output);
      }};
  read_array_cells(context, input, header, options, allowance, reading);
  return reading;
}

}  // namespace gapless
