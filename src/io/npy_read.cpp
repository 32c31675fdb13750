#include "gapless/error.hpp"
#include "io/npy.hpp"

namespace gapless {
namespace {

ArrayHeader parse_header(const Input& input) {
  try {
    return parse_npy_header(input.bytes());
  } catch (const Error& error) {
    input.reject(error.what());
  }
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
