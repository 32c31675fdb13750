#pragma once

#include "gapless/advice.hpp"

namespace gapless {

/// All that the advice knows of a matrix.
struct ProductTraits {
  double rows = 0;
  double columns = 0;
  double entries = 0;
  double longest_row = 0;
  double hyb_width = 0;  ///< The median row's length, rounded down.
  double diagonals = 0;

  double filled_rows = 0;
  double tail_entries = 0;  ///< Those past `hyb_width` in their row.
  double tail_rows = 0;
  double leftovers = 0;  ///< The entries that remain when each row is taken in eights.
  double surprises = 0;  ///< Rows whose length does not follow from those before them.

  // The cache lines of x that consecutive entries touch, for each entry.
  double lines_of_few = 0;   ///< Of 32, which a GPU gathers at once.
  double lines_of_many = 0;  ///< Of 2,048, whose lines stay in the nearest cache.
};

/// `pattern` holds no stored zeros.
ProductTraits find_traits(const Context& context, const SparseMatrix& pattern);

/// The places that each row has in ELL, in the ELL part of HYB, or in DIA. Else 0.
double padded_width(SparseFormat format, const ProductTraits& traits);

/// With float64 values and 32-bit indices.
double bytes_in(SparseFormat format, const ProductTraits& traits);

}  // namespace gapless
