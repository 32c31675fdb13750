#include "privacy/mask.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "complete/row_scaling.hpp"
#include "core/cells.hpp"
#include "core/progress.hpp"
#include "core/require.hpp"
#include "crypto/secret_file.hpp"
#include "io/write_table.hpp"
#include "privacy/key_file.hpp"
#include "privacy/mixer.hpp"
#include "privacy/public_vectors.hpp"
#include "scale/budget.hpp"
#include "survey/corrupt_steps.hpp"
#include "survey/oddities.hpp"
#include "survey/wording.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace privacy {
namespace {

/// Each vector adds an unknown to every row and column, and only their known cells can settle it.
void warn_of_few_cells(const Table& table, const Profile& profile, int count, bool is_joint,
                       Warnings& warnings) {
  const auto warn = [&](const std::string& where) {
    warnings.push_back(
        fmt::format("the known cells of {} are too few for {}, so the fills there will be poor; "
                    "use fewer vectors, or fill locally",
                    where, counted(count, "public vector")));
  };
  const std::int64_t lines = profile.used_columns + (is_joint ? 0 : profile.used_rows);
  const std::int64_t known = profile.all.count();
  if (2 * lines * count > known && known < profile.used_rows * profile.used_columns)
    return warn("the table");
  const auto is_thin = [&](std::int64_t cells, std::int64_t length) {
    return cells > 0 && cells <= count && cells < length;
  };
  const Mentions rows(std::ssize(profile.row_counts), [&](std::int64_t row) {
    return is_thin(profile.row_counts[row], profile.used_columns);
  });
  const Mentions columns(std::ssize(profile.columns), [&](std::int64_t column) {
    return is_thin(profile.columns[column].count(), profile.used_rows);
  });
  if (rows.any() && !is_joint) warn(rows.text("row", table.row_labels));
  if (columns.any()) warn(columns.text("column", table.column_labels));
}

void warn_of_changed_scales(const Key& key, const std::vector<double>& scales, Warnings& warnings) {
  constexpr double large_change = 100;
  const Mentions changed(std::ssize(scales), [&](std::int64_t column) {
    const double ratio = scales[column] / key.scales[column];
    return ratio > large_change || (ratio > 0 && ratio < 1 / large_change);
  });
  if (!changed.any()) return;
  warnings.push_back(
      fmt::format("the size of {} has changed over a hundredfold since {} was made, which harms "
                  "the mask or the fills; name a new --key-file",
                  changed.text("column", key.column_labels), key.name));
}

void warn_of_unlike_rows(const Job& job, Warnings& warnings) {
  if (row_treatment_for(job, false) == RowTreatment::none) return;
  warnings.emplace_back(
      "some rows are vastly larger than others, and one mask for all can drown the small ones; "
      "bring the rows to one size first, or fill locally");
}

/// What a local fill would tell the owner. Whoever fills the masked table has no labels or times.
void warn_of_oddities(const Context& context, const SurveyedTable& surveyed, bool is_joint,
                      Warnings& warnings) {
  const auto& [table, profile, ranges] = surveyed;
  const std::vector<std::int64_t> steps = corrupt_steps(context, table, profile, ranges);
  const Mentions corrupt(row_count(table.values),
                         [&](std::int64_t row) { return std::ranges::binary_search(steps, row); });
  if (corrupt.any()) {
    warnings.push_back("values far beyond their series' range in " +
                       corrupt.text("time step", table.row_labels) +
                       "; if they are corrupt, remove them, since the fill may take them for data");
  }
  warn_of_zero_runs(context, table, profile, warnings);
  if (is_joint) return;
  ColumnLinks links(profile);
  links.add(table);
  warn_of_unlinked_blocks(table, links, warnings);
}

void check_range(const Table& table, const Profile& profile, const Key& key) {
  const double largest = std::holds_alternative<DenseMatrix<float>>(table.values) ? 1e38 : 1e150;
  const Mentions vast(std::ssize(profile.columns), [&](std::int64_t column) {
    const Moments& values = profile.columns[column];
    return std::max(-values.min(), values.max()) * key.gain(column) > largest;
  });
  if (!vast.any()) return;
  throw Error(
      ErrorKind::bad_input,
      fmt::format("a value of {} is too far beyond the others to be masked; name it with --missing",
                  vast.text("column", table.column_labels)));
}

/// On huge pages, which spare a large table most of its page faults.
template <class T>
Matrix copy_of(const DenseMatrix<T>& cells) {
  DenseMatrix<T> copy = all_holes<T>(cells.rows, cells.columns);
  std::ranges::copy(cells.values, copy.values.begin());
  return copy;
}

Matrix copy_of(const SparseMatrix& cells) {
  return cells;
}

int vector_count_of(const MaskOptions& options, const std::optional<Key>& found) {
  if (!options.vectors)
    return options.vector_count.value_or(found ? found->vector_count() : usual_vector_count);
  require_option(
      options.vector_count.value_or(options.vectors->columns) == options.vectors->columns,
      fmt::format("--public has {}; leave out --public-count",
                  counted(options.vectors->columns, "vector")));
  return static_cast<int>(options.vectors->columns);
}

Masked mask_with(const Context& context, const MaskOptions& options, const SurveyedTable& surveyed,
                 std::optional<Key> found) {
  const auto& [table, profile, ranges] = surveyed;
  const int count = vector_count_of(options, found);
  check_vector_count(count);
  if (profile.all.count() == 0) {
    throw Error(ErrorKind::bad_input, "the table has no known value, so there is nothing to mask");
  }
  require_memory("masking", 2 * bytes_of(table.values), host_budget(context));
  Warnings warnings{
      "masking is obfuscation: whoever completes the table can recover most of it, as `gapless "
      "audit` shows"};
  std::vector<double> scales = column_scales(table, profile, ranges);
  const auto parts = std::make_shared<MaskKey::Parts>();
  auto& [key, vectors] = *parts;
  if (found) {
    key = std::move(*found);
    arrange_for(table, key);
    require_vector_count(key, count);
    if (const auto exposure = crypto::exposure_warning(options.key_file))
      warnings.push_back(*exposure);
    warn_of_changed_scales(key, scales, warnings);
  } else {
    key = random_key(table, profile, std::move(scales), count);
  }
  vectors = vectors_for(key, options.vectors, row_count(table.values));
  if (!found && options.vectors) key.given_vectors = vectors;
  check_range(table, profile, key);
  warn_of_few_cells(table, profile, count, options.is_joint, warnings);
  warn_of_unlike_rows({context, table, profile}, warnings);

  Matrix values = std::visit([](const auto& cells) { return copy_of(cells); }, table.values);
  std::string device = mix(context, *parts, Direction::mask, values);
  return {std::move(values), MaskKey(parts),      count,
          std::move(device), std::move(warnings), profile.all.count()};
}

}  // namespace

Masked mask_surveyed(const Context& context, const MaskOptions& options,
                     const SurveyedTable& surveyed) {
  std::optional<Key> found = find_key(context, options.key_file);
  const bool makes_file = !found && !options.key_file.empty();
  Masked masked = mask_with(context, options, surveyed, std::move(found));
  check_stop(context);
  if (!makes_file || save_key(masked.key.parts().key, options.key_file)) return masked;
  // Another run made the file meanwhile, and only that key can be found again.
  return mask_with(context, options, surveyed, load_key(context, options.key_file));
}

}  // namespace privacy

Masked mask(const Context& context, const MaskOptions& options, const Table& table) {
  const Profile profile = profile_of(context, table);
  const PlausibleRanges ranges = plausible_ranges(context, table, profile);
  const privacy::SurveyedTable surveyed{table, profile, ranges};
  Masked masked = privacy::mask_surveyed(context, options, surveyed);
  privacy::warn_of_oddities(context, surveyed, options.is_joint, masked.warnings);
  return masked;
}

Masked mask(const Context& context, const MaskOptions& options, const Table& table,
            const std::string& path, Outputs& outputs) {
  const FileFormat format = format_of_path(path).value_or(FileFormat::csv);
  // A list of cells in CSV is read by its labels, and would come back in another order.
  require_option(format != FileFormat::csv || !std::holds_alternative<SparseMatrix>(table.values),
                 "a sparse table would lose its shape in CSV; give -o a .mtx or .npy file");
  check_writable(table.values, format);
  Masked masked = mask(context, options, table);
  Table unlabelled{std::move(masked.values)};
  write_table(context, unlabelled, path, outputs);
  masked.values = std::move(unlabelled.values);
  return masked;
}

}  // namespace gapless
