#pragma once

#include "classic/workspace.hpp"

namespace gapless::classic {

/// Both factors, on the device.
template <class T>
struct BlockPair {
  Block<T> left;
  Block<T> right;

  Block<T>& of(Side side) { return side == Side::rows ? left : right; }
};

enum class Signs { any, positive };

/// The strongest places of `start`, if given. The others are zero on the left and random on the
/// right, so the left factor must move first.
template <class T>
BlockPair<T> starting_factors(const Workspace<T>& space, const AlsSettings& settings,
                              const Factors* start, Signs signs = Signs::any);

/// A left factor of zeros, but for the constant that goes with offsets, beside `right`.
template <class T>
BlockPair<T> holding_right(const Workspace<T>& space, const AlsSettings& settings,
                           const DenseMatrix<double>& right);

/// What each place of a side's lines is.
Unknowns unknowns_of(const AlsSettings& settings, Side side);

}  // namespace gapless::classic
