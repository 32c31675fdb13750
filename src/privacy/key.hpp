// A column d is masked as  own * d / scale + vectors * shares,  after Zhang, Lu and Liu, "High-
// Performance Homomorphic Matrix Completion on Multiple GPUs". Nothing is subtracted first, so the
// rank grows only by the number of vectors.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gapless/masking.hpp"
#include "privacy/fill_rules.hpp"
#include "survey/plausible_ranges.hpp"

namespace gapless::privacy {

// Unmasking divides the completion's errors by the own weight, so it is kept away from 0.
constexpr double least_own_weight = 0.25;
constexpr double most_own_weight = 0.75;

/// What lets the first table be unmasked without its original.
struct FirstTable {
  SparseMatrix witnesses;  ///< A few of its known cells.
  FillRules rules;
};

struct Key {
  std::string name = "the key";  ///< For messages.
  std::vector<std::string> column_labels;
  std::vector<double> scales;
  std::vector<double> own_weights;
  DenseMatrix<double> shares;  ///< A row for each column. With the own weight it sums to 1.
  std::uint64_t vector_seed = 0;
  std::optional<PublicVectors> given_vectors;  ///< Normalised. They take the seed's place.
  FirstTable first;

  [[nodiscard]] int vector_count() const { return static_cast<int>(shares.columns); }
  [[nodiscard]] double gain(std::int64_t column) const {
    return own_weights[column] / scales[column];
  }
};

/// What brings the variation of each column to order 1, whatever a few corrupt cells hold. It is 0
/// for a column that does not vary.
std::vector<double> column_scales(const Table& table, const Profile& profile,
                                  const PlausibleRanges& ranges);

/// With weights and a seed from the system's random source.
Key random_key(const Table& table, const Profile& profile, std::vector<double> scales,
               int vector_count);

/// Puts the columns of `key` in the order of the table's. Throws if they are other columns.
void arrange_for(const Table& table, Key& key);

/// `given` if there are any, and else the key's own; normalised. Throws unless they suit the key
/// and the number of rows.
PublicVectors vectors_for(const Key& key, const std::optional<PublicVectors>& given,
                          std::int64_t rows);

void require_vector_count(const Key& key, std::int64_t count);

}  // namespace gapless::privacy

/// A key as it was applied to one table.
struct gapless::MaskKey::Parts {
  privacy::Key key;
  PublicVectors vectors;
};
