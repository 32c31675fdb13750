#pragma once

#include <functional>

#include "large/large_job.hpp"
#include "scale/budget.hpp"

namespace gapless {

/// What one stage lacks says little of the cap that the whole fill needs. So this throws a refusal
/// that names a cap under which `fits(job)`, unless the machine has no room for one.
void advise_a_cap(const LargeJob& job, const Shortage& shortage,
                  const std::function<bool(const LargeJob&)>& fits);

}  // namespace gapless
