#include "privacy/agreement.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/cells.hpp"
#include "core/parallel.hpp"
#include "privacy/public_vectors.hpp"

namespace gapless::privacy {
namespace {

constexpr double rounding = 1e-6;
constexpr double two_decimals = 0.01;

/// Calls `visit(column, known value, unmasked value)` along one row.
template <class Visit>
void for_pairs_in_row(const Matrix& unmasked, const Matrix& original, std::int64_t row,
                      const Visit& visit) {
  const auto pair = [&](std::int64_t column, double value) {
    visit(column, value, value_at(unmasked, row, column));
  };
  std::visit([&](const auto& cells) { for_known_in_row(cells, row, pair); }, original);
}

/// Sums over the known cells of a column.
struct Smoothing {
  Moments own;  ///< The original's part of `masked`.
  Moments masked;
  Moments completed;
  Moments changes;
  double mask_squares = 0;
  double change_along_mask = 0;

  [[nodiscard]] double change_squares() const {
    return changes.scatter() +
           static_cast<double>(changes.count()) * changes.mean() * changes.mean();
  }
};

std::vector<Smoothing> smoothing_of(const MaskKey::Parts& parts, const Matrix& unmasked,
                                    const Matrix& original) {
  const Key& key = parts.key;
  std::vector<Smoothing> columns(key.shares.rows);
  for (std::int64_t row = 0; row < parts.vectors.rows; ++row) {
    const double* vectors = &parts.vectors(row, 0);
    for_pairs_in_row(unmasked, original, row, [&](std::int64_t column, double known, double found) {
      const double mask =
          std::inner_product(vectors, vectors + key.vector_count(), &key.shares(column, 0), 0.0);
      const double change = key.gain(column) * (found - known);
      Smoothing& sums = columns[column];
      sums.own.add(key.gain(column) * known);
      sums.masked.add(key.gain(column) * known + mask);
      sums.completed.add(key.gain(column) * found + mask);
      sums.changes.add(change);
      sums.mask_squares += mask * mask;
      sums.change_along_mask += change * mask;
    });
  }
  std::erase_if(columns, [](const Smoothing& sums) { return sums.changes.count() == 0; });
  return columns;
}

}  // namespace

Agreement agreement_of(const Context& context, const Key& key, const Matrix& unmasked,
                       const Matrix& original) {
  constexpr std::int64_t rows_per_task = 64;
  const std::int64_t rows = row_count(original);
  std::vector<Agreement> parts(ceil_div(rows, rows_per_task));
  parallel_ranges(
      thread_count(context), rows, rows_per_task, [&](std::int64_t begin, std::int64_t end) {
        Agreement part;
        for (std::int64_t row = begin; row < end; ++row) {
          for_pairs_in_row(
              unmasked, original, row, [&](std::int64_t column, double known, double found) {
                const double gain = key.gain(column);
                const double excess = gain * (std::abs(found - known) - rounding * std::abs(known));
                ++part.known;
                part.exact += excess <= rounding ? 1 : 0;
                if (excess <= two_decimals) return;
                if (part.different++ == 0) part.first_different = {row, column};
              });
        }
        parts[begin / rows_per_task] = part;
      });
  Agreement whole;
  for (const Agreement& part : parts) {
    if (whole.different == 0) whole.first_different = part.first_different;
    whole.known += part.known;
    whole.exact += part.exact;
    whole.different += part.different;
  }
  return whole;
}

std::optional<double> smoothed_share(const MaskKey::Parts& parts, const Matrix& unmasked,
                                     const Matrix& original) {
  // With fewer, another key could pass by chance.
  constexpr int fewest_judged_columns = 8;
  constexpr std::int64_t cells_to_judge_a_column = 30;
  const auto& [key, vectors] = parts;
  if (key.given_vectors ||
      vectors.values != random_vectors(vectors.rows, key.vector_count(), key.vector_seed).values)
    return std::nullopt;
  int judged = 0;
  double own_variation = 0;
  double variation = 0;
  double lost_variation = 0;
  double change = 0;
  double mask = 0;
  double changed_mask = 0;
  for (const Smoothing& sums : smoothing_of(parts, unmasked, original)) {
    if (sums.changes.count() >= cells_to_judge_a_column) {
      if (sums.change_squares() > sums.masked.scatter()) return std::nullopt;
      ++judged;
    }
    own_variation += sums.own.scatter();
    variation += sums.masked.scatter();
    lost_variation += sums.masked.scatter() - sums.completed.scatter();
    change += sums.change_squares();
    mask += sums.mask_squares;
    changed_mask += sums.change_along_mask * sums.change_along_mask / sums.mask_squares;
  }
  // By Pythagoras, a least-squares fit loses at least as much variation as it changes.
  const bool is_smoothed = judged >= fewest_judged_columns && change <= variation / 3 &&
                           change < own_variation && lost_variation >= 0.7 * change &&
                           changed_mask <= mask / 25;
  return is_smoothed ? std::optional(std::sqrt(change / own_variation)) : std::nullopt;
}

}  // namespace gapless::privacy
