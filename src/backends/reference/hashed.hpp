#pragma once

#include "kernels/hashed.hpp"

namespace gapless {

class ReferenceHashed : public HashedKernels {};

}  // namespace gapless
