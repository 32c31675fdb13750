// The server's own error is in masked units, which differ from column to column. So some known
// cells are kept from it; few, since its one fit has to do without them.
#pragma once

#include "complete/trials.hpp"

namespace gapless::service {

struct Withholding {
  Trials trials;  ///< One, or none if too few cells can be spared to tell an error by.
  /// Those of the trial's cells that are not sent, in its order. The others make up whole time
  /// steps. They stand for blackouts, which get straight lines whatever the server makes of them.
  std::vector<Cell> cells;
};

Withholding withholding_for(const Job& job, bool is_joint, Warnings& warnings);

}  // namespace gapless::service
