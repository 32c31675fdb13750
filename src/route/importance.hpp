// Maps timed demand onto the links of the time-expanded network.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/device.hpp"
#include "route/slot_network.hpp"

namespace gapless {

struct Departure {
  std::int32_t slot = 0;
  double value = 0;
};

/// The demand between two nodes.
struct TimedPair {
  std::int32_t source = 0;
  std::int32_t target = 0;
  std::vector<Departure> departures;  ///< By rising slot.
  double distance = 0;                ///< In slots; infinite if there is no path.
};

struct ImportanceSettings {
  bool counts_once = false;
  /// The most distances, or links of paths, that are held at one time.
  std::int64_t batch = 0;
};

/// Returns a row for each slot and a column for each link. `pairs` come in the order of their
/// sources. Each gets its distance, and loses the departures that would arrive after the horizon.
DenseMatrix<double> link_importance(const Context& context, Device& device,
                                    const SlotNetwork& slots, const ImportanceSettings& settings,
                                    std::span<TimedPair> pairs);

}  // namespace gapless
