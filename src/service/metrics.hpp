#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "meeting/meetings.hpp"
#include "service/job_board.hpp"

namespace gapless::service {

struct Metrics {
  JobCounts jobs;
  Meetings::Counts federations;
  std::map<int, std::int64_t> responses;  ///< By their status.
  std::int64_t held_bytes = 0;
  int connections = 0;
  int workers = 0;
};

constexpr const char* prometheus_type = "text/plain; version=0.0.4; charset=utf-8";
std::string prometheus_text(const Metrics& metrics);

}  // namespace gapless::service
