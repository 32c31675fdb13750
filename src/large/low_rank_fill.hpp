// One low-rank model of a whole large table, with the scaling and the objective of a small one.
#pragma once

#include "large/large_job.hpp"

namespace gapless {

LargeFill fill_by_one_model(const LargeJob& job);

}  // namespace gapless
