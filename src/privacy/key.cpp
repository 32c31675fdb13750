#include "privacy/key.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "complete/column_match.hpp"
#include "complete/scaling.hpp"
#include "core/require.hpp"
#include "crypto/bytes.hpp"
#include "privacy/public_vectors.hpp"
#include "survey/wording.hpp"

namespace gapless::privacy {
namespace {

constexpr std::int64_t witness_count = 64;

std::vector<std::uint64_t> secret_words(std::int64_t count) {
  std::vector<std::uint64_t> words(count);
  crypto::fill_randomly(std::as_writable_bytes(std::span(words)));
  return words;
}

/// Above 0 and below 1.
double uniform_from(std::uint64_t word) {
  return (static_cast<double>(word >> 12U) + 0.5) * 0x1p-52;
}

/// Exponential numbers over their sum lie evenly on the simplex.
void draw_weights(std::int64_t columns, int count, Key& key) {
  const std::vector<std::uint64_t> words = secret_words(columns * (count + 1));
  auto word = words.begin();
  key.shares = {columns, count, std::vector<double>(columns * count)};
  for (std::int64_t column = 0; column < columns; ++column) {
    const double own = std::lerp(least_own_weight, most_own_weight, uniform_from(*word++));
    key.own_weights.push_back(own);
    const std::span shares(&key.shares(column, 0), count);
    double sum = 0;
    for (double& share : shares) sum += share = -std::log(uniform_from(*word++));
    for (double& share : shares) share *= (1 - own) / sum;
  }
}

/// A column that does not vary may do so in a later table.
void lend_scales(const Profile& profile, std::vector<double>& scales) {
  std::vector<double> varying = scales;
  std::erase(varying, 0);
  std::ranges::sort(varying);
  const double usual = varying.empty() ? 1 : varying[varying.size() / 2];
  for (std::size_t column = 0; column < scales.size(); ++column) {
    const double constant = std::abs(profile.columns[column].mean());
    if (scales[column] == 0) scales[column] = std::isnormal(constant) ? constant : usual;
  }
}

/// Spread over the rows and over the columns.
SparseMatrix witnesses_of(const Matrix& values, const Profile& profile) {
  const std::int64_t known = profile.all.count();
  const std::int64_t wanted = std::min(witness_count, known);
  SparseMatrix witnesses{row_count(values), column_count(values), {0}};
  std::int64_t passed = 0;
  std::int64_t next = 0;
  for (std::int64_t row = 0; row < witnesses.rows; ++row) {
    const auto take_if_due = [&](std::int64_t column, double value) {
      if (passed++ != next) return;
      witnesses.column_indices.push_back(static_cast<std::int32_t>(column));
      witnesses.values.push_back(value);
      const std::int64_t taken = std::ssize(witnesses.values);
      next = taken * known / wanted + taken * known / wanted / wanted;
    };
    if (next < passed + profile.row_counts[row]) {
      std::visit([&](const auto& cells) { for_known_in_row(cells, row, take_if_due); }, values);
    } else {
      passed += profile.row_counts[row];
    }
    witnesses.row_starts.push_back(std::ssize(witnesses.values));
  }
  return witnesses;
}

[[noreturn]] void reject_columns(const Key& key, const std::string& cause) {
  throw Error(ErrorKind::bad_option,
              fmt::format("{} was made for other columns: {}; each set of columns needs a "
                          "--key-file of its own",
                          key.name, cause));
}

}  // namespace

std::vector<double> column_scales(const Table& table, const Profile& profile,
                                  const PlausibleRanges& ranges) {
  std::vector<Moments> columns = profile.columns;
  const Mentions corrupt(std::ssize(columns),
                         [&](auto column) { return ranges.excludes_any(column, columns[column]); });
  if (corrupt.any()) {
    std::ranges::fill(columns, Moments());
    for_each_known(table.values, [&](std::int64_t, std::int64_t column, double value) {
      if (!ranges.excludes(column, value)) columns[column].add(value);
    });
  }
  return scaling_of(profile, columns, true, 0, {}).scales;
}

Key random_key(const Table& table, const Profile& profile, std::vector<double> scales,
               int vector_count) {
  lend_scales(profile, scales);
  Key key{.column_labels = table.column_labels,
          .scales = std::move(scales),
          .vector_seed = secret_words(1).front(),
          .first = {witnesses_of(table.values, profile), fill_rules_of(profile)}};
  draw_weights(column_count(table.values), vector_count, key);
  return key;
}

void arrange_for(const Table& table, Key& key) {
  const std::int64_t columns = column_count(table.values);
  if (columns != key.shares.rows) {
    reject_columns(key, fmt::format("it has {}, and the table has {}", key.shares.rows, columns));
  }
  const std::vector<std::string>& labels = table.column_labels;
  if (labels.empty() || key.column_labels.empty() || labels == key.column_labels) return;
  const std::vector<std::int64_t> match = match_labels(key.column_labels, labels);
  const DenseMatrix<double> shares = key.shares;
  for (std::int64_t column = 0; column < columns; ++column) {
    if (match[column] == Cell::unseen)
      reject_columns(key, "it has no column " + name_of(labels, column));
    std::copy_n(&shares(match[column], 0), shares.columns, &key.shares(column, 0));
  }
  key.scales = in_table_order(key.scales, match, 0.0);
  key.own_weights = in_table_order(key.own_weights, match, 0.0);
  key.column_labels = labels;
}

void require_vector_count(const Key& key, std::int64_t count) {
  require_option(
      count == key.vector_count(),
      fmt::format("{} was made for {}, not {}; keep to that number, or name another --key-file",
                  key.name, counted(key.vector_count(), "public vector"), count));
}

PublicVectors vectors_for(const Key& key, const std::optional<PublicVectors>& given,
                          std::int64_t rows) {
  if (given) {
    require_vector_count(key, given->columns);
    require_option(given->rows == rows,
                   fmt::format("the public vectors have {} and the table has {}; give one row for "
                               "each row of the table, and one column for each vector",
                               counted(given->rows, "row"), rows));
    return normalised_vectors(*given);
  }
  if (!key.given_vectors) return random_vectors(rows, key.vector_count(), key.vector_seed);
  require_option(key.given_vectors->rows == rows,
                 fmt::format("{} holds public vectors of {} and the table has {}; name the "
                             "vectors for this table with --public",
                             key.name, counted(key.given_vectors->rows, "row"), rows));
  return *key.given_vectors;
}

}  // namespace gapless::privacy
