#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/require.hpp"
#include "crypto/secret_file.hpp"
#include "gapless/fill.hpp"
#include "privacy/agreement.hpp"
#include "privacy/key_file.hpp"
#include "privacy/mixer.hpp"
#include "scale/budget.hpp"
#include "survey/check_table.hpp"
#include "survey/wording.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace privacy {
namespace {

bool have_one_shape(const Matrix& first, const Matrix& second) {
  return row_count(first) == row_count(second) && column_count(first) == column_count(second);
}

std::string shape_of(const Matrix& matrix) {
  return fmt::format("{} x {}", row_count(matrix), column_count(matrix));
}

void check_shape(const Matrix& completed, const Table& original) {
  if (have_one_shape(completed, original.values)) return;
  throw Error(ErrorKind::bad_input,
              fmt::format("the completed table is {} and the original is {}; give the table that "
                          "was masked, with the same options for reading it",
                          shape_of(completed), shape_of(original.values)));
}

Unmasked without_mask(const Context& context, const MaskKey::Parts& parts, Matrix completed) {
  Table table{std::move(completed)};
  check_table(table);
  // The completed table as read, its unmasked form, the original, and the two joined.
  require_memory("unmasking", 4 * bytes_of(table.values), host_budget(context));
  Unmasked result{std::move(table.values)};
  result.device = mix(context, parts, Direction::unmask, result.values);
  return result;
}

void check_known_cells(const Context& context, const MaskKey::Parts& parts, const Table& original,
                       Unmasked& result) {
  const Agreement found = agreement_of(context, parts.key, result.values, original.values);
  if (found.different == 0) return;
  // The witnesses tell a noisier original from a smoother completion.
  const Matrix witnesses = parts.key.first.witnesses;
  const bool keeps_known_cells =
      found.is_mostly_exact() ||
      (have_one_shape(witnesses, result.values) &&
       agreement_of(context, parts.key, result.values, witnesses).is_mostly_exact());
  const std::optional<double> share =
      keeps_known_cells ? std::nullopt : smoothed_share(parts, result.values, original.values);
  if (share) {
    result.warnings.push_back(fmt::format(
        "the completed table has estimates in place of its known cells, which miss the original's "
        "by {:.0f}% of their spread; the fills may be as far off",
        std::ceil(100 * *share)));
    return;
  }
  throw Error(
      ErrorKind::bad_input,
      fmt::format("the completed table does not match {} and the original: {} of {} differ, the "
                  "first at row {}, column {}; give the key, the table and the public "
                  "vectors that it was masked from{}",
                  parts.key.name, found.different, counted(found.known, "known cell"),
                  name_of(original.row_labels, found.first_different.row),
                  name_of(original.column_labels, found.first_different.column),
                  keeps_known_cells ? ""
                                    : ", and if another tool changed its known cells, copy them "
                                      "back from the masked file"));
}

/// Time says what the completion cannot.
void bridge_empty_steps(Context context, const Table& original, const FillRules& rules,
                        Unmasked& result) {
  if (!original.time || rules.empty_rows.empty()) return;
  context.device = DeviceKind::cpu;
  const Table table{.values = std::move(result.values), .time = original.time};
  result.values = fill(context, {.method = Method::interpolate}, table).values;
  const Mentions steps(row_count(table.values), [&](std::int64_t row) {
    return std::ranges::binary_search(rules.empty_rows, row);
  });
  result.warnings.push_back(
      fmt::format("no series is known at {}, so the fills there are straight lines in time",
                  steps.text("step", original.row_labels)));
}

void name_empty_columns(const FillRules& rules, const std::vector<std::string>& labels,
                        Unmasked& result) {
  const Mentions empty(column_count(result.values), [&](std::int64_t column) {
    const auto fixed = rules.fixed_columns.find(column);
    return fixed != rules.fixed_columns.end() && std::isnan(fixed->second);
  });
  if (empty.any()) result.warnings.push_back("no known value in " + empty.text("column", labels));
}

void count_fills(Unmasked& result) {
  const std::int64_t present = known_count(result.values);
  if (result.known) result.filled = present - *result.known;
  result.unfilled = row_count(result.values) * column_count(result.values) - present;
  if (result.unfilled == 0) return;
  result.warnings.push_back(fmt::format(
      "no fill for {}: the completed table has none there, or the row or column has no known value",
      counted(result.unfilled, "hole")));
}

Unmasked unmask_by_original(const Context& context, const MaskKey::Parts& parts, Matrix completed,
                            const Table& original) {
  const Profile profile = profile_of(context, original);
  Unmasked result = without_mask(context, parts, std::move(completed));
  result.known = profile.all.count();
  check_known_cells(context, parts, original, result);
  const FillRules rules = fill_rules_of(profile);
  apply_rules(context, rules, result.values);
  result.values = with_fills(original.values, result.values);
  bridge_empty_steps(context, original, rules, result);
  name_empty_columns(rules, original.column_labels, result);
  count_fills(result);
  return result;
}

Unmasked unmask_by_witnesses(const Context& context, Key key,
                             const std::optional<PublicVectors>& given, Matrix completed) {
  const Matrix witnesses = std::move(key.first.witnesses);
  const Error mismatch(
      ErrorKind::bad_input,
      fmt::format("the completed table is not the first that {} masked, or has lost its known "
                  "cells; check the key, or name the table that was masked with --original",
                  key.name));
  if (!have_one_shape(completed, witnesses)) throw Error(mismatch);
  PublicVectors vectors = vectors_for(key, given, row_count(completed));
  const MaskKey::Parts parts{std::move(key), std::move(vectors)};
  Unmasked result = without_mask(context, parts, std::move(completed));
  if (agreement_of(context, parts.key, result.values, witnesses).different > 0)
    throw Error(mismatch);
  apply_rules(context, parts.key.first.rules, result.values);
  name_empty_columns(parts.key.first.rules, parts.key.column_labels, result);
  count_fills(result);
  return result;
}

Unmasked unmask_by(const Context& context, Key key, const UnmaskOptions& options,
                   Matrix completed) {
  if (options.original == nullptr)
    return unmask_by_witnesses(context, std::move(key), options.vectors, std::move(completed));
  const Table& original = *options.original;
  check_layout(original);
  check_shape(completed, original);
  arrange_for(original, key);
  PublicVectors vectors = vectors_for(key, options.vectors, row_count(completed));
  return unmask_by_original(context, {std::move(key), std::move(vectors)}, std::move(completed),
                            original);
}

}  // namespace
}  // namespace privacy

Unmasked unmask(const Context& context, const MaskKey& key, Matrix completed,
                const Table& original) {
  const MaskKey::Parts& parts = key.parts();
  privacy::check_shape(completed, original);
  require_option(row_count(completed) == parts.vectors.rows &&
                     column_count(completed) == parts.key.shares.rows,
                 "the key masked a table of another shape; give the key that came with this table");
  return privacy::unmask_by_original(context, parts, std::move(completed), original);
}

Unmasked unmask(const Context& context, const UnmaskOptions& options, Matrix completed) {
  Unmasked result = privacy::unmask_by(context, privacy::load_key(context, options.key_file),
                                       options, std::move(completed));
  if (const auto exposure = crypto::exposure_warning(options.key_file))
    result.warnings.push_back(*exposure);
  return result;
}

}  // namespace gapless
