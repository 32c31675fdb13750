// What a fit leaves for `extend`, and its form in a model file.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "temporal/combination.hpp"
#include "temporal/fit.hpp"
#include "temporal/gaussian.hpp"
#include "temporal/groups.hpp"

namespace gapless::temporal {

struct GroupMemory {
  Group group;
  Panel history;  ///< The known cells of the last window.
  std::array<GaussianModel, tensor_one> gaussians;
};

struct Memory {
  Settings settings;
  std::int64_t series = 0;
  std::int64_t window_start = 0;  ///< On the grid that was fitted; the first slot of a period.
  std::int64_t window_steps = 0;
  Combination combination;
  std::vector<GroupMemory> groups;
};

Learned to_arrays(Memory memory);

/// Throws `bad_input` if the arrays do not fit together.
Memory from_arrays(const Learned& learned);

}  // namespace gapless::temporal
