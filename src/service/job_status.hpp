// What the server tells of a job, and its JSON.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "gapless/fill.hpp"

namespace gapless::service {

enum class JobState { gathering, queued, running, done, failed };

/// Why a job failed.
enum class Cause { input, owners, time, server };

struct JobStatus {
  JobState state = JobState::queued;
  int owners_present = 1;
  int owners = 1;
  std::int64_t position = 0;  ///< While it is queued; 1 is next.
  // While it runs.
  std::string stage;
  double fraction = 0;
  // Once it has failed.
  Cause cause = Cause::server;
  std::string error;
  /// Once it is done. Only the method, its settings, the device and the warnings travel.
  FillSummary summary;

  [[nodiscard]] bool has_ended() const { return state >= JobState::done; }
};

std::string_view name_of(Cause cause);

std::string json_of(const JobStatus& status);
/// Trusts nothing: throws unless `json` is a status, and makes its texts short and printable.
JobStatus status_in(std::string_view json);

/// What a client needs of the answer to GET /v1. Throws as `status_in` does.
struct ServerInfo {
  std::string instance;
  int max_rank = 0;
};
ServerInfo info_in(std::string_view json);

}  // namespace gapless::service
