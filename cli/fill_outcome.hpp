#pragma once

#include "outcome.hpp"

namespace gapless::cli {

/// The summary of any command that fills the request's table.
Outcome fill_outcome(const Request& request, const std::string& format, const FillSummary& summary,
                     bool is_from_model = false);

}  // namespace gapless::cli
