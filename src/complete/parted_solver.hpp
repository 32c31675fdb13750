#pragma once

#include "complete/any_solver.hpp"

namespace gapless {

/// Gives each part a solver of its own, with the same settings. `split` outlives the result.
std::unique_ptr<AnySolver> in_parts(const SolverSetup& setup, Matrix values, const Split& split);

}  // namespace gapless
