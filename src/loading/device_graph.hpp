#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gapless/network.hpp"
#include "kernels/buffer.hpp"
#include "kernels/path_graph.hpp"

namespace gapless {

/// A checked network's links on a device, without the failed ones and those that are loops.
class DeviceGraph {
 public:
  enum class Direction : std::uint8_t { forward, backward };

  /// Its costs start as those of the empty network.
  DeviceGraph(Device& device, const Network& network, std::span<const std::int32_t> failed = {},
              Direction direction = Direction::forward);

  /// One for each arc.
  void set_costs(std::span<const double> costs);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] const PathGraph& view() const { return view_; }

  /// The link that each arc stands for.
  [[nodiscard]] const std::vector<std::int32_t>& links() const { return links_; }
  [[nodiscard]] std::int64_t device_bytes() const;

 private:
  template <class T>
  struct Copies {
    std::vector<T> host;
    Buffer<T> there;

    /// Where kernels find what `host` holds now.
    const T* publish(Device& device) {
      if (device.is_host() || host.empty()) return host.data();
      if (there.size() < std::ssize(host)) there = Buffer<T>(device, std::ssize(host));
      there.upload(host);
      return there.data();
    }
  };

  [[nodiscard]] PathGraph on_host() const;
  void publish_costs();

  Device& device_;
  std::vector<std::int32_t> links_;
  Copies<Arc> arcs_;
  Copies<Inlet> inlets_;
  Copies<std::int32_t> arc_starts_;
  Copies<std::int32_t> inlet_starts_;
  Copies<std::uint8_t> is_through_;
  Copies<std::int32_t> knot_of_;
  Copies<std::int32_t> knotted_;
  PathGraph view_;
};

}  // namespace gapless
