// The files of `features`. GML and GraphML are among the networks.
#include "fuzz/target.hpp"
#include "gapless/feature_files.hpp"

namespace gapless::fuzz {
namespace {

Seeds structure_seeds() {
  return {
      "0%%MatrixMarket matrix coordinate complex hermitian\n3 3 3\n1 1 1 0\n3 2 0 -2\n3 2 1 1\n",
      "0%%MatrixMarket matrix array real general\n2 2\n1\n0\n0\n4\n",
      "2%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 3\n",
      "0source,target,weight\na,b,1\nb,\"c d\",2\n",
      "2# a comment\n0 1\n1 2\n2 2\n",
      "3# a comment\n1 1 1 1.5\n2 3 1 -2\n2 3 4 1e3\n",
      "33\n2 3 4\n1 1 1 1.5\n2 3 4 2.5\n"};
}

void read_structure_file(std::string_view bytes) {
  StructureOptions options;
  const unsigned choice = take_choice(bytes) % 4;
  if (choice > 0) options.as = static_cast<Structure>(choice - 1);
  read_structure(context(), as_file(bytes, choice == 3 ? "input.tns" : "input"), options);
}

}  // namespace

std::vector<Target> structure_targets() {
  return {{"structure", structure_seeds, read_structure_file}};
}

}  // namespace gapless::fuzz
