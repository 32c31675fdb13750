// federate_plainly IN OUT IN OUT ...: what `gapless federate` should give each owner, by seat.
#include <iostream>

#include "gapless/files.hpp"
#include "plain_sums.hpp"

int main(int count, char** arguments) try {
  using namespace gapless;
  const Context context{.threads = 1};
  std::vector<TableFile> files;
  std::vector<Table> tables;
  for (int at = 1; at + 1 < count; at += 2) {
    tables.push_back(files.emplace_back(context, arguments[at]).table());
  }
  const std::vector<FilledTable> filled = federation::fill_with_plain_sums(context, {}, tables);
  Outputs outputs;
  for (std::size_t seat = 0; seat < files.size(); ++seat) {
    files[seat].write_filled(context, filled[seat].values, arguments[2 * seat + 2], outputs);
  }
  outputs.commit();
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
