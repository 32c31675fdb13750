#include "service/job_board.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gapless/words.hpp"

namespace gapless::service {
namespace {

constexpr std::size_t least_tombstones = 1 << 16;

double seconds_since(Clock::time_point time) {
  return std::chrono::duration<double>(Clock::now() - time).count();
}

std::string told_of(Ending ending, const ServerLimits& limits) {
  if (ending == Ending::deleted)
    return "the job was deleted; send it under a new id to run it again";
  if (ending == Ending::absent) return "the joint job lost touch with this owner; join it again";
  return "the job expired, as nobody asked about it for " + words::duration(limits.expiry_seconds);
}

void leave(Run& run, const crypto::Block& key) {
  const auto owner = std::ranges::find(run.keys, key) - run.keys.begin();
  run.keys.erase(run.keys.begin() + owner);
  run.uploads.erase(run.uploads.begin() + owner);
  --run.status.owners_present;
}

}  // namespace

JobBoard::JobBoard(const ServerLimits& limits, std::int64_t worker_bytes, Log log)
    : limits_(limits),
      worker_bytes_(worker_bytes),
      log_(std::move(log)),
      places_(limits.queued_jobs, {429, "the server's queue is full; try again later"}),
      tombstones_(least_tombstones) {}

JobBoard::Entry* JobBoard::find(const Claim& claim) {
  if (const auto found = entries_.find(claim.key); found != entries_.end()) {
    found->second.asked = Clock::now();
    found->second.has_hung_up = false;
    return &found->second;
  }
  if (const std::optional<Ending> ending = tombstones_.find(claim.key)) {
    throw http::Refusal(410, told_of(*ending, limits_));
  }
  if (claim.instance && !tombstones_.reach_back_to(*claim.instance)) {
    throw http::Refusal(412, "the server has restarted and lost the job; run it again");
  }
  return nullptr;
}

JobBoard::Entry& JobBoard::entry_of(const Claim& claim) {
  Entry* entry = find(claim);
  if (entry == nullptr) throw http::Refusal(404, "there is no job with this id and secret");
  return *entry;
}

JobStatus JobBoard::status_of(const Entry& entry) const {
  JobStatus status = entry.run->status;
  status.position = 1 + (std::ranges::find(queue_, entry.run) - queue_.begin());
  return status;
}

JobStatus JobBoard::status(const Claim& claim, double seconds) {
  std::unique_lock lock(mutex_);
  has_ended_.wait_for(lock, std::chrono::duration<double>(seconds),
                      [&] { return entry_of(claim).run->status.has_ended(); });
  return status_of(entry_of(claim));
}

void JobBoard::note_hang_up(const Claim& claim) {
  const std::scoped_lock lock(mutex_);
  entry_of(claim).has_hung_up = true;
}

std::shared_ptr<const Result> JobBoard::result(const Claim& claim) {
  const std::scoped_lock lock(mutex_);
  const Entry& entry = entry_of(claim);
  if (entry.result) return entry.result;
  const JobStatus& status = entry.run->status;
  throw http::Refusal(409, status.has_ended() ? "the job failed: " + status.error
                                              : "the job has not ended; wait for its status");
}

void JobBoard::remove(const Claim& claim) {
  const std::scoped_lock lock(mutex_);
  entry_of(claim);
  bury(entries_.find(claim.key), Ending::deleted);
}

std::shared_ptr<Run> JobBoard::next(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  has_work_.wait(lock, stop, [&] { return !queue_.empty(); });
  if (stop.stop_requested()) return nullptr;
  std::shared_ptr<Run> run = std::move(queue_.front());
  queue_.pop_front();
  run->place = {};
  run->status = {.state = JobState::running, .stage = "starting"};
  run->since = Clock::now();
  ++counts_.started;
  ++counts_.running;
  return run;
}

void JobBoard::report(Run& run, const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  run.status.stage = progress.stage;
  run.status.fraction = progress.fraction;
}

void JobBoard::finish(Run& run, Completion completion) {
  const std::scoped_lock lock(mutex_);
  if (run.status.has_ended()) return;
  for (std::size_t owner = 0; owner < run.keys.size(); ++owner) {
    entries_.at(run.keys[owner]).result = std::move(completion.results[owner]);
  }
  FillSummary& summary = run.status.summary = std::move(completion.summary);
  // They would tell of the other owners' columns.
  if (run.keys.size() > 1) summary.warnings.clear();
  end(run, JobState::done, counts_.done,
      fmt::format("done in {:.2f} s on {}", seconds_since(run.since), summary.device));
}

void JobBoard::fail(Run& run, Cause cause, const std::string& message) {
  const std::scoped_lock lock(mutex_);
  abort(run, cause, message, counts_.failed);
}

void JobBoard::end(Run& run, JobState state, std::int64_t& counter, std::string_view how) {
  if (run.status.state == JobState::running) {
    --counts_.running;
    counts_.busy_seconds += seconds_since(run.since);
  } else {
    if (run.status.state == JobState::gathering) gathering_.erase(run.options.join.name);
    std::erase_if(queue_, [&](const auto& queued) { return queued.get() == &run; });
    run.uploads.clear();
    run.place = {};
  }
  // The time for which an outcome is kept begins now.
  for (const crypto::Block& key : run.keys) entries_.at(key).asked = Clock::now();
  run.status.state = state;
  run.is_dropped = true;
  ++counter;
  log_(fmt::format("job {} {}", run.number, how));
  has_ended_.notify_all();
}

void JobBoard::abort(Run& run, Cause cause, const std::string& message, std::int64_t& counter) {
  if (run.status.has_ended()) return;
  run.status.cause = cause;
  run.status.error = message;
  end(run, JobState::failed, counter, fmt::format("ended without a result ({})", name_of(cause)));
}

void JobBoard::bury(Entries::iterator entry, Ending ending) {
  Run& run = *entry->second.run;
  if (ending == Ending::deleted) {
    abort(run, Cause::owners, "another owner cancelled the joint job", counts_.cancelled);
  } else if (ending == Ending::absent && run.keys.size() > 1) {
    leave(run, entry->first);
  } else {
    abort(run, Cause::owners, "another owner of the joint job has vanished", counts_.expired);
  }
  tombstones_.add(entry->first, ending);
  entries_.erase(entry);
}

void JobBoard::expire() {
  const std::scoped_lock lock(mutex_);
  for (auto next = entries_.begin(); next != entries_.end();) {
    const auto entry = next++;
    Run& run = *entry->second.run;
    const JobStatus& status = run.status;
    const double silence = seconds_since(entry->second.asked);
    const double age = seconds_since(run.since);
    if (status.state == JobState::gathering && age > limits_.expiry_seconds) {
      abort(run, Cause::owners,
            fmt::format("only {} of {} owners came within {}; all must give the same --join",
                        status.owners_present, status.owners,
                        words::duration(limits_.expiry_seconds)),
            counts_.expired);
    } else if (status.state == JobState::running && age > limits_.run_seconds) {
      abort(run, Cause::time,
            fmt::format("the job ran for longer than this server's limit of {}; give a --rank, or "
                        "a larger --tolerance",
                        words::duration(limits_.run_seconds)),
            counts_.failed);
    }
    if (silence > limits_.expiry_seconds) {
      bury(entry, Ending::expired);
    } else if (status.state == JobState::gathering && silence > limits_.idle_seconds) {
      bury(entry, Ending::absent);
    }
  }
}

std::string JobBoard::instance() {
  const std::scoped_lock lock(mutex_);
  return tombstones_.instance();
}

JobCounts JobBoard::counts() {
  const std::scoped_lock lock(mutex_);
  JobCounts counts = counts_;
  counts.gathering = std::ssize(gathering_);
  counts.queued = std::ssize(queue_);
  return counts;
}

}  // namespace gapless::service
