#include "service/metrics.hpp"

#include <fmt/core.h>

#include <utility>
#include <vector>

namespace gapless::service {
namespace {

using Samples = std::vector<std::pair<std::string, std::int64_t>>;

/// By Prometheus's custom, the names of counters and no others end in "_total".
std::string heading(std::string_view name, std::string_view help) {
  return fmt::format("# HELP gapless_{0} {1}\n# TYPE gapless_{0} {2}\n", name, help,
                     name.ends_with("_total") ? "counter" : "gauge");
}

template <class Number>
std::string single(std::string_view name, std::string_view help, Number value) {
  return heading(name, help) + fmt::format("gapless_{} {}\n", name, value);
}

std::string family(std::string_view name, std::string_view help, std::string_view label,
                   const Samples& samples) {
  std::string text = heading(name, help);
  for (const auto& [kind, value] : samples) {
    text += fmt::format("gapless_{}{{{}=\"{}\"}} {}\n", name, label, kind, value);
  }
  return text;
}

}  // namespace

std::string prometheus_text(const Metrics& metrics) {
  const JobCounts& jobs = metrics.jobs;
  const Meetings::Counts& federations = metrics.federations;
  Samples responses;
  for (const auto& [status, count] : metrics.responses) {
    responses.emplace_back(std::to_string(status), count);
  }
  return family(
             "jobs", "Jobs that have not ended.", "state",
             {{"gathering", jobs.gathering}, {"queued", jobs.queued}, {"running", jobs.running}}) +
         single("jobs_started_total", "Jobs that a worker has begun.", jobs.started) +
         family("jobs_ended_total", "Jobs that have ended.", "outcome",
                {{"done", jobs.done},
                 {"failed", jobs.failed},
                 {"cancelled", jobs.cancelled},
                 {"expired", jobs.expired}}) +
         single("job_seconds_total", "The time that ended jobs ran for.", jobs.busy_seconds) +
         single("workers", "Jobs that can run at one time.", metrics.workers) +
         single("held_bytes", "Memory reserved for uploads and results.", metrics.held_bytes) +
         single("connections", "Open connections.", metrics.connections) +
         family("responses_total", "HTTP responses.", "code", responses) +
         single("federations", "Federated runs that have not ended.", federations.running) +
         family("federations_ended_total", "Federated runs that have ended.", "outcome",
                {{"finished", federations.finished}, {"aborted", federations.aborted}}) +
         single("federation_rounds_total", "Rounds of sums.", federations.rounds);
}

}  // namespace gapless::service
