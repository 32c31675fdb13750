#pragma once

#include "gapless/audit.hpp"
#include "outcome.hpp"

namespace gapless::cli {

void add_findings(const Audit& audit, const TableFile& file, Outcome& outcome);

}  // namespace gapless::cli
