// All jobs, from the head of their PUT to their tombstone. Connections, workers and the clock meet
// here under one lock, which is never held while a matrix is read, filled or sent.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>

#include "gapless/server.hpp"
#include "service/completion.hpp"
#include "service/job_status.hpp"
#include "service/tombstones.hpp"

namespace gapless::service {

using Clock = std::chrono::steady_clock;

/// How a request names a job.
struct Claim {
  crypto::Block key{};  ///< A digest of its id and its secret, so another secret is another job.
  std::optional<std::string> instance;
};

/// One fill, for one owner or for several.
struct Run {
  std::int64_t number = 0;  ///< What the log calls it.
  JobOptions options;
  Reservation place;  ///< In the queue, until it starts.
  std::vector<Upload> uploads;
  std::vector<crypto::Block> keys;  ///< One for each upload.
  JobStatus status;
  Clock::time_point since;  ///< When it began to gather, or to run.
  std::atomic<bool> is_dropped = false;
};

struct JobCounts {
  std::int64_t gathering = 0;
  std::int64_t queued = 0;
  std::int64_t running = 0;
  std::int64_t started = 0;
  std::int64_t done = 0;
  std::int64_t failed = 0;
  std::int64_t cancelled = 0;
  std::int64_t expired = 0;
  double busy_seconds = 0;
};

/// Whatever cannot be done throws an `http::Refusal`.
class JobBoard {
 public:
  using Log = std::function<void(const std::string&)>;

  /// The limits' sizes are not 0. `worker_bytes` is the working memory of one fill.
  JobBoard(const ServerLimits& limits, std::int64_t worker_bytes, Log log);

  // For connections. A `print` tells a repeated PUT from another one under the same name.

  /// The job's status if it is there already.
  std::optional<JobStatus> repeated(const Claim& claim, const crypto::Block& print);
  /// Before the body is read. An owner who joins others needs no place of their own.
  Reservation reserve_place(const JobOptions& options);
  /// False if the same job has arrived meanwhile.
  bool add(const Claim& claim, const crypto::Block& print, const JobOptions& options,
           Reservation place, Upload upload);
  /// Waits up to `seconds` for the job to end.
  JobStatus status(const Claim& claim, double seconds = 0);
  /// Its client hung up while it waited, so it was killed, or will soon ask again.
  void note_hang_up(const Claim& claim);
  std::shared_ptr<const Result> result(const Claim& claim);
  void remove(const Claim& claim);

  // For workers.

  /// Waits for a run, whose options and uploads are then the caller's. Null once told to stop.
  std::shared_ptr<Run> next(const std::stop_token& stop);
  void report(Run& run, const Progress& progress);
  void finish(Run& run, Completion completion);
  void fail(Run& run, Cause cause, const std::string& message);

  /// Ends what has waited, run or been left alone for too long. To be called every so often.
  void expire();

  std::string instance();
  JobCounts counts();

 private:
  struct Entry {
    std::shared_ptr<Run> run;
    crypto::Block print{};
    Clock::time_point asked;
    Reservation room;
    std::shared_ptr<const Result> result;
    bool has_hung_up = false;  ///< Since it last asked.
  };
  using Entries = std::map<crypto::Block, Entry>;

  // These expect the lock.
  Entry* find(const Claim& claim);
  Entry& entry_of(const Claim& claim);
  bool is_repeat(const Claim& claim, const crypto::Block& print);
  [[nodiscard]] JobStatus status_of(const Entry& entry) const;
  /// Null if nobody waits under its name. The upload is null before it has been read.
  std::shared_ptr<Run> run_to_join(const JobOptions& options, const Upload* upload);
  /// Else an owner who was killed, and has started again, would be counted twice.
  void dismiss_lost_owners(const std::string& name);
  void end(Run& run, JobState state, std::int64_t& counter, std::string_view how);
  void abort(Run& run, Cause cause, const std::string& message, std::int64_t& counter);
  void bury(Entries::iterator entry, Ending ending);

  ServerLimits limits_;
  std::int64_t worker_bytes_;
  Log log_;
  Ledger places_;

  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::condition_variable has_ended_;
  Entries entries_;
  std::map<std::string, std::shared_ptr<Run>> gathering_;
  std::deque<std::shared_ptr<Run>> queue_;
  Tombstones tombstones_;
  JobCounts counts_;
  std::int64_t last_number_ = 0;
};

}  // namespace gapless::service
