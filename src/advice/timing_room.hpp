#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "advice/traits.hpp"
#include "kernels/transfers.hpp"
#include "scale/plan.hpp"

namespace gapless {

/// The memory of a device, and of the host that stages its arrays.
class TimingRoom {
 public:
  TimingRoom(const Context& context, Device& device, const ProductTraits& traits)
      : host_(free_host_bytes() / 10 * 9),
        free_(device.is_host() ? host_ : device.transfers()->free_bytes() / 10 * 9) {
    if (context.memory > 0) free_ = std::min(free_, context.memory);
    const double vectors = sizeof(double) * (traits.rows + traits.columns);
    staged_ = sizeof(double) * traits.entries + 2 * vectors;
    taken_ = bytes_in(SparseFormat::csr, traits) + vectors + (device.is_host() ? staged_ : 0);
  }

  /// Why `bytes` do not fit beside CSR and the vectors; empty if they do.
  [[nodiscard]] std::string lack(double bytes) const {
    const auto shortage = [](double needed, std::int64_t free) {
      if (needed <= static_cast<double>(free)) return std::string();
      return fmt::format("timing it needs {} of memory, and {} can be used",
                         bytes_in_words(static_cast<std::int64_t>(needed)), bytes_in_words(free));
    };
    const std::string on_device = shortage(taken_ + bytes, free_);
    return on_device.empty() ? shortage(staged_, host_) : on_device;
  }

 private:
  std::int64_t host_;
  std::int64_t free_;
  double staged_;
  double taken_;
};

}  // namespace gapless
