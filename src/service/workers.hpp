#pragma once

#include <stop_token>
#include <vector>

#include "service/job_board.hpp"

namespace gapless::service {

/// One for each GPU that `context` lists, or else one.
std::vector<Context> worker_contexts(const Context& context);

/// Runs the board's jobs, one after the other, until it is told to stop.
void work(const std::stop_token& stop, const Context& context, JobBoard& board);

}  // namespace gapless::service
