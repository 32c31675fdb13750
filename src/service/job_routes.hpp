#pragma once

#include "http/listener.hpp"
#include "service/job_board.hpp"

namespace gapless::service {

/// Answers a request whose path starts with `jobs_path`. Its token has been checked.
void answer_about_job(http::Exchange& exchange, JobBoard& board, Store& store, int max_rank);

/// Throws a `Refusal` (405) for any other method.
void require_get(const http::Exchange& exchange);

}  // namespace gapless::service
