// How resident rows are shared among the ranks of a process.
#pragma once

#include <span>
#include <vector>

#include "kernels/device.hpp"
#include "shards/shards.hpp"

namespace gapless {

/// Passes over these shards in a second.
template <class T>
double measure_speed(Device& device, const Shards<T>& shards, int used, int width);

/// Shares that add up to 1, in proportion to `speeds` as far as `limits` allow. Speeds that are
/// nearly equal count as equal, so that equal devices give the same bytes from run to run.
std::vector<double> share_out(std::vector<double> speeds, std::span<const double> limits);

}  // namespace gapless
