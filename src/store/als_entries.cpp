#include "store/als_entries.hpp"

#include <algorithm>
#include <string>

#include "complete/any_solver.hpp"

namespace gapless {
namespace {

/// The first member has the entries that a plain model has.
std::string prefix_of(std::size_t member) {
  return member == 0 ? "als." : "als." + std::to_string(member) + ".";
}

void add_member(const AlsMember& member, const std::string& prefix, Archive& archive) {
  const AlsSettings& settings = member.recipe.settings;
  archive.numbers[prefix + "rank"] = settings.rank;
  archive.numbers[prefix + "ridge"] = settings.ridge;
  archive.numbers[prefix + "offsets"] = settings.offsets ? 1 : 0;
  archive.numbers[prefix + "offset_ridge"] = settings.offset_ridge;
  if (member.recipe.is_robust()) archive.numbers[prefix + "clip"] = member.recipe.clip;
  if (member.noise > 0) archive.numbers[prefix + "noise"] = member.noise;
  archive.arrays[prefix + "right"] = member.right.values;
}

double read_clip(Entries& entries, const std::string& name) {
  const double clip = entries.number_or(name, unlimited);
  entries.require(clip > 0, name);
  return clip;
}

std::int64_t fitted_columns(const Scaling& scaling) {
  return std::ranges::count_if(scaling.scales, [](double scale) { return scale > 0; });
}

AlsMember read_member(Entries& entries, const std::string& prefix, const AlsPart& als) {
  const Scaling& scaling = als.scaling;
  const AlsSettings settings{.rank = entries.count(prefix + "rank"),
                             .ridge = entries.size(prefix + "ridge"),
                             .offsets = entries.count(prefix + "offsets") != 0,
                             .offset_ridge = entries.size(prefix + "offset_ridge")};
  entries.require(
      settings.rank <= std::ssize(scaling.scales) && (settings.rank > 0 || settings.offsets),
      prefix + "rank");
  const int blocks = als.split && als.split->side == Side::rows ? als.split->groups.count : 1;
  const bool has_constants = settings.offsets || als.method == Method::lsh_sgd;
  DenseMatrix<double> right{blocks * fitted_columns(scaling),
                            std::int64_t{settings.rank} + (has_constants ? 2 : 0)};
  right.values = entries.array(prefix + "right", right.rows * right.columns);
  const double noise = entries.number_or(prefix + "noise", 0);
  entries.require(noise > 0 || (noise == 0 && als.method != Method::lsh_sgd), prefix + "noise");
  entries.require(!settings.offsets || has_offsets(als.method), prefix + "offsets");
  return {{settings, read_clip(entries, prefix + "clip")}, std::move(right), noise};
}

void add_split(const Split& split, Archive& archive) {
  archive.numbers["als.parts"] = split.groups.count;
  if (split.side == Side::rows) return;
  archive.arrays["als.column_parts"].assign(split.groups.of_row.begin(), split.groups.of_row.end());
}

Split read_split(Entries& entries, const Scaling& scaling) {
  Split split{entries.has_array("als.column_parts") ? Side::columns : Side::rows,
              {entries.count("als.parts")}};
  entries.require(split.groups.count >= 1 && split.groups.count <= most_parts, "als.parts");
  if (split.side == Side::rows) return split;
  for (const double part : entries.array("als.column_parts", fitted_columns(scaling))) {
    entries.require(part >= 0 && part < split.groups.count, "als.column_parts");
    split.groups.of_row.push_back(static_cast<std::int32_t>(part));
  }
  return split;
}

RowTreatment read_row_treatment(Entries& entries) {
  const double number = entries.number_or("als.rows", 0);
  entries.require(number == 0 || number == 1 || number == 2, "als.rows");
  return static_cast<RowTreatment>(static_cast<int>(number));
}

void add_blend(const AlsPart& als, Archive& archive) {
  archive.numbers["als.members"] = static_cast<double>(als.members.size());
  archive.numbers["als.roots"] = als.scaling.roots;
  archive.numbers["als.pull"] = als.pull.by_columns ? als.pull.strength : 0;
  if (als.pull.clip < unlimited) archive.numbers["als.pull.clip"] = als.pull.clip;
  archive.numbers["als.mirror.known"] = als.symmetry.known_share;
  archive.numbers["als.mirror.estimate"] = als.symmetry.estimate_share;
  if (als.symmetry.has_diagonal()) archive.numbers["als.diagonal"] = als.symmetry.diagonal;
}

void read_blend(Entries& entries, AlsPart& als) {
  const int members = entries.count("als.members");
  for (int member = 1; member < members; ++member) {
    als.members.push_back(read_member(entries, prefix_of(member), als));
  }
  als.scaling.roots = entries.count("als.roots");
  entries.require(als.scaling.roots <= Scaling::most_roots, "als.roots");
  const double strength = entries.size("als.pull");
  entries.require(strength == 0 || !als.split, "als.pull");
  als.pull = {.strength = strength,
              .clip = read_clip(entries, "als.pull.clip"),
              .by_columns = strength > 0};
  als.symmetry = {.known_share = entries.size("als.mirror.known"),
                  .estimate_share = entries.size("als.mirror.estimate"),
                  .diagonal = entries.number_or("als.diagonal", hole<>)};
}

}  // namespace

void add_als(const AlsPart& als, Archive& archive) {
  archive.words["als.precision"] = spelled(als.precision, precision_spellings);
  archive.arrays["als.centres"] = als.scaling.centres;
  archive.arrays["als.scales"] = als.scaling.scales;
  for (std::size_t member = 0; member < als.members.size(); ++member) {
    add_member(als.members[member], prefix_of(member), archive);
  }
  if (als.scaling.rows.is_used()) {
    archive.numbers["als.rows"] = static_cast<int>(als.scaling.rows.treatment);
  }
  if (als.smoothness > 0) archive.numbers["als.smoothness"] = als.smoothness;
  if (als.split) add_split(*als.split, archive);
  if (!als.is_plain()) add_blend(als, archive);
}

AlsPart read_als(Entries& entries, Method method, int columns) {
  AlsPart als{
      .method = method == Method::blend || method == Method::sgd ? Method::als : method,
      .smoothness = entries.number_or("als.smoothness", 0),
      .precision = entries.choice("als.precision", precision_spellings),
      .scaling = {entries.array("als.centres", columns), entries.array("als.scales", columns)}};
  als.scaling.rows.treatment = read_row_treatment(entries);
  entries.require(als.smoothness >= 0, "als.smoothness");
  if (entries.number_or("als.parts", 0) > 0) als.split = read_split(entries, als.scaling);
  als.members.push_back(read_member(entries, prefix_of(0), als));
  if (entries.number_or("als.members", 0) > 0) read_blend(entries, als);
  return als;
}

}  // namespace gapless
