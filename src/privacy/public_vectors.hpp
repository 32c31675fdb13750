// The vectors that a mask mixes into every column.
#pragma once

#include <cstdint>

#include "gapless/masking.hpp"

namespace gapless::privacy {

constexpr int usual_vector_count = 4;
constexpr int most_vectors = 256;

void check_vector_count(std::int64_t count);

/// Each row is a random direction, and all have one length, so that none is masked weakly. A row
/// does not depend on the number of rows. Key files rely on these very numbers.
PublicVectors random_vectors(std::int64_t rows, int count, std::uint64_t seed);

/// Each vector over its root mean square. Throws if one is zero or not finite, or a row is
/// negligible, which would leave that row of a table unmasked.
PublicVectors normalised_vectors(PublicVectors vectors);

}  // namespace gapless::privacy
