#include "store/als_entries.hpp"

#include <algorithm>

namespace gapless {

void add_als(const AlsPart& als, Archive& archive) {
  archive.words["als.precision"] = spelled(als.precision, precision_spellings);
  archive.numbers["als.rank"] = als.rank;
  archive.numbers["als.ridge"] = als.ridge;
  archive.numbers["als.offsets"] = als.offsets ? 1 : 0;
  archive.numbers["als.offset_ridge"] = als.offset_ridge;
  archive.arrays["als.centres"] = als.scaling.centres;
  archive.arrays["als.scales"] = als.scaling.scales;
  archive.arrays["als.right"] = als.right.values;
}

AlsPart read_als(Entries& entries, int columns) {
  AlsPart als{
      .rank = entries.count("als.rank"),
      .ridge = entries.size("als.ridge"),
      .offsets = entries.count("als.offsets") != 0,
      .offset_ridge = entries.size("als.offset_ridge"),
      .precision = entries.choice("als.precision", precision_spellings),
      .scaling = {entries.array("als.centres", columns), entries.array("als.scales", columns)}};
  entries.require(als.rank <= columns && (als.rank > 0 || als.offsets), "als.rank");
  als.right.rows =
      std::ranges::count_if(als.scaling.scales, [](double scale) { return scale > 0; });
  als.right.columns = std::int64_t{als.rank} + (als.offsets ? 2 : 0);
  als.right.values = entries.array("als.right", als.right.rows * als.right.columns);
  return als;
}

}  // namespace gapless
