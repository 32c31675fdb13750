#include "privacy/key_file.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>

#include "core/cells.hpp"
#include "core/require.hpp"
#include "crypto/secret_file.hpp"
#include "privacy/public_vectors.hpp"
#include "scale/budget.hpp"
#include "store/entries.hpp"

namespace gapless::privacy {
namespace {

constexpr ArchiveKind key_archive{"GAPLMASK", "key",
                                  "name a file that `gapless mask` made, or a new one",
                                  "restore it from a copy, since no other key unmasks its tables"};

// Numbers in an archive are doubles, which hold half of a seed exactly.
constexpr double half_seed = 0x1p32;

void add_first_table(const FirstTable& first, Archive& archive) {
  auto& arrays = archive.arrays;
  archive.numbers["rows"] = static_cast<double>(first.witnesses.rows);
  archive.numbers["has_negatives"] = first.rules.has_negatives ? 1 : 0;
  for_each_known(first.witnesses, [&](std::int64_t row, std::int64_t column, double value) {
    arrays["witness_rows"].push_back(static_cast<double>(row));
    arrays["witness_columns"].push_back(static_cast<double>(column));
    arrays["witness_values"].push_back(value);
  });
  arrays["empty_rows"].assign(first.rules.empty_rows.begin(), first.rules.empty_rows.end());
  auto& fixed_values = arrays["fixed_values"];
  for (const auto& [column, value] : first.rules.fixed_columns) {
    arrays["fixed_columns"].push_back(static_cast<double>(column));
    fixed_values.push_back(value);
  }
}

std::vector<double> array_within(Entries& entries, const std::string& name, std::int64_t length,
                                 double least, double most) {
  std::vector<double> values = entries.array(name, length);
  const auto is_within = [&](double value) { return value >= least && value <= most; };
  entries.require(std::ranges::all_of(values, is_within), name);
  return values;
}

std::vector<std::int64_t> places(Entries& entries, const std::string& name, std::int64_t count) {
  std::vector<std::int64_t> found;
  for (const double place : entries.array_or_none(name)) {
    entries.require(place >= 0 && place < static_cast<double>(count), name);
    found.push_back(static_cast<std::int64_t>(place));
  }
  return found;
}

SparseMatrix read_witnesses(Entries& entries, std::int64_t rows, std::int64_t columns) {
  const auto in_rows = places(entries, "witness_rows", rows);
  const auto in_columns = places(entries, "witness_columns", columns);
  entries.require(
      !in_rows.empty() && std::ranges::is_sorted(in_rows) && in_rows.size() == in_columns.size(),
      "witness_rows");
  SparseMatrix witnesses{rows,
                         columns,
                         {},
                         {in_columns.begin(), in_columns.end()},
                         entries.array("witness_values", std::ssize(in_rows))};
  witnesses.row_starts.reserve(rows + 1);
  for (std::int64_t row = 0; row <= rows; ++row) {
    witnesses.row_starts.push_back(std::ranges::lower_bound(in_rows, row) - in_rows.begin());
  }
  return witnesses;
}

FirstTable read_first_table(Entries& entries, std::int64_t columns) {
  const std::int64_t rows = entries.count("rows");
  FirstTable first{read_witnesses(entries, rows, columns),
                   {.has_negatives = entries.count("has_negatives") != 0,
                    .empty_rows = places(entries, "empty_rows", rows)}};
  const auto fixed = places(entries, "fixed_columns", columns);
  const auto values = entries.array("fixed_values", std::ssize(fixed));
  for (std::size_t at = 0; at < fixed.size(); ++at)
    first.rules.fixed_columns[fixed[at]] = values[at];
  return first;
}

Key read_key(const Context& context, const std::string& path) {
  constexpr double largest = std::numeric_limits<double>::max();
  Entries entries(context, path, key_archive);
  const std::int64_t columns = entries.count("columns");
  const int count = entries.count("vector_count");
  entries.require(count >= 1 && count <= most_vectors, "vector_count");
  // A small file may claim any number of rows.
  require_memory("the table of the key " + path, 8 * std::int64_t{entries.count("rows")},
                 host_budget(context));
  Key key{.name = "the key " + path,
          .column_labels = entries.texts_or_none("column_labels", columns),
          .scales = array_within(entries, "scales", columns, 1 / largest, largest),
          .own_weights =
              array_within(entries, "own_weights", columns, least_own_weight, most_own_weight),
          .shares = {columns, count, array_within(entries, "shares", columns * count, 0, 1)},
          .first = read_first_table(entries, columns)};
  if (entries.has_array("vectors")) {
    const std::int64_t rows = key.first.witnesses.rows;
    key.given_vectors = {rows, count,
                         array_within(entries, "vectors", rows * count, -largest, largest)};
  } else {
    for (const double half : array_within(entries, "vector_seed", 2, 0, half_seed - 1)) {
      key.vector_seed = key.vector_seed << 32U | static_cast<std::uint64_t>(half);
    }
  }
  return key;
}

void check_path(const std::string& path) {
  require_option(path != "-", "--key-file needs a file, which is read again to unmask");
}

}  // namespace

bool save_key(const Key& key, const std::string& path) {
  Archive archive;
  archive.numbers = {{"columns", key.shares.rows}, {"vector_count", key.vector_count()}};
  archive.texts["column_labels"] = key.column_labels;
  archive.arrays = {
      {"scales", key.scales}, {"own_weights", key.own_weights}, {"shares", key.shares.values}};
  if (key.given_vectors) {
    archive.arrays["vectors"] = key.given_vectors->values;
  } else {
    archive.arrays["vector_seed"] = {static_cast<double>(key.vector_seed >> 32U),
                                     static_cast<double>(key.vector_seed & 0xffffffffU)};
  }
  add_first_table(key.first, archive);
  std::string content;
  write_archive(key_archive, archive, [&](std::string_view bytes) { content += bytes; });
  return crypto::create_secret_file(path, content);
}

Key load_key(const Context& context, const std::string& path) {
  check_path(path);
  try {
    return read_key(context, path);
  } catch (const Error& error) {
    // Callers take bad input to be the table's fault, and put its name in front.
    throw Error(error.kind() == ErrorKind::bad_input ? ErrorKind::bad_option : error.kind(),
                error.what());
  }
}

std::optional<Key> find_key(const Context& context, const std::string& path) {
  check_path(path);
  std::error_code ignored;
  if (!std::filesystem::exists(std::filesystem::symlink_status(path, ignored))) return std::nullopt;
  return load_key(context, path);
}

}  // namespace gapless::privacy
