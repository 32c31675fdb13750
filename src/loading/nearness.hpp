#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"
#include "gapless/network.hpp"
#include "loading/joined_demand.hpp"

namespace gapless {

/// Which of a demand's destinations lie close together, as their distances from a few landmarks
/// tell. Unlike a count of hops, that tells a motorway from the street beside it.
class Nearness {
 public:
  Nearness(const Context& context, const Network& network, const JoinedDemand& demand);

  /// Orders them so that each run of `bundle` lies close together.
  void sort(std::span<std::int32_t> destinations, int bundle) const;

 private:
  [[nodiscard]] float squared_gap(std::int32_t left, std::int32_t right) const;
  [[nodiscard]] std::int32_t farthest(std::span<const std::int32_t> among, std::int32_t from) const;

  DenseMatrix<float> places_;  ///< A row for each destination.
};

}  // namespace gapless
