// The part of the board that lets jobs in.
#include <fmt/core.h>

#include "core/cells.hpp"
#include "scale/plan.hpp"
#include "service/job_board.hpp"

namespace gapless::service {
namespace {

void require_agreement(bool agrees, std::string_view what, std::string_view advice) {
  if (agrees) return;
  throw http::Refusal(409,
                      fmt::format("the owners who have joined this job have {}; {}", what, advice));
}

}  // namespace

bool JobBoard::is_repeat(const Claim& claim, const crypto::Block& print) {
  const Entry* entry = find(claim);
  if (entry != nullptr && entry->print != print) {
    throw http::Refusal(409, "another job has this id and secret; choose a new id");
  }
  return entry != nullptr;
}

std::optional<JobStatus> JobBoard::repeated(const Claim& claim, const crypto::Block& print) {
  const std::scoped_lock lock(mutex_);
  if (!is_repeat(claim, print)) return std::nullopt;
  return status_of(entry_of(claim));
}

void JobBoard::dismiss_lost_owners(const std::string& name) {
  const auto found = gathering_.find(name);
  if (found == gathering_.end()) return;
  for (const crypto::Block& key : std::vector(found->second->keys)) {
    const auto entry = entries_.find(key);
    if (entry->second.has_hung_up) bury(entry, Ending::absent);
  }
}

std::shared_ptr<Run> JobBoard::run_to_join(const JobOptions& options, const Upload* upload) {
  const JoinTerms& own = options.join;
  dismiss_lost_owners(own.name);
  const auto found = gathering_.find(own.name);
  if (found == gathering_.end()) return nullptr;
  const Run& run = *found->second;
  const JoinTerms& terms = run.options.join;
  require_agreement(own.owners == terms.owners, fmt::format("--owners {}", terms.owners),
                    "all must give the same");
  const std::int64_t rows = row_count(run.uploads.front().table.values);
  require_agreement(upload == nullptr || row_count(upload->table.values) == rows,
                    fmt::format("{} rows", rows), "all must have the same rows");
  require_agreement(own.rows == terms.rows, "other rows",
                    "all must have the same labels or times, in the same order");
  require_agreement(
      own.vectors == terms.vectors, "other public vectors",
      "all must use the server's, or the same --public file, with a key made for them");
  const std::string option = first_difference(options, run.options);
  require_agreement(option.empty(), "another " + option, "all must give the same options");
  return found->second;
}

Reservation JobBoard::reserve_place(const JobOptions& options) {
  const std::scoped_lock lock(mutex_);
  return run_to_join(options, nullptr) ? Reservation() : Reservation(places_, 1);
}

bool JobBoard::add(const Claim& claim, const crypto::Block& print, const JobOptions& options,
                   Reservation place, Upload upload) {
  const std::scoped_lock lock(mutex_);
  if (is_repeat(claim, print)) return false;
  std::shared_ptr<Run> run = run_to_join(options, &upload);
  const bool is_new = !run;
  if (is_new) {
    run = std::make_shared<Run>();
    run->options = options;
    run->place = place.is_held() ? std::move(place) : Reservation(places_, 1);
    run->since = Clock::now();
  }
  run->uploads.push_back(std::move(upload));
  if (const std::int64_t needed = working_bytes(options.fill, run->uploads);
      needed > worker_bytes_) {
    const std::string message = fmt::format(
        "the job may need {} of working memory, and this server allows {}; give a low --rank, or "
        "send fewer cells",
        bytes_in_words(needed), bytes_in_words(worker_bytes_));
    if (!is_new) abort(*run, Cause::input, message, counts_.failed);
    throw http::Refusal(413, message);
  }

  if (is_new) run->number = ++last_number_;
  run->keys.push_back(claim.key);
  entries_.emplace(claim.key,
                   Entry{run, print, Clock::now(), run->uploads.back().room.split(least_charge)});
  if (std::ssize(run->keys) < options.join.owners) {
    run->status = {JobState::gathering, static_cast<int>(run->keys.size()), options.join.owners};
    gathering_[options.join.name] = run;
    return true;
  }
  gathering_.erase(options.join.name);
  run->status = {JobState::queued};
  queue_.push_back(run);
  has_work_.notify_one();
  return true;
}

}  // namespace gapless::service
