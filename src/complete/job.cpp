#include "complete/job.hpp"

#include <utility>

#include "gapless/error.hpp"

namespace gapless {

Job::Job(const Context& given_context, const Table& given_table)
    : Job(given_context, given_table, profile_of(given_context, given_table)) {}

Job::Job(const Context& given_context, const Table& given_table, Profile given_profile)
    : context(given_context), table(given_table), profile(std::move(given_profile)) {
  // A small table takes thousands of steps that are each shorter than the waking of a thread, and
  // far shorter than its wait for a core on a busy machine.
  constexpr std::int64_t worth_threads = 30'000;
  if (profile.all.count() < worth_threads) context.threads = 1;
}

void require_known_value(const Profile& profile) {
  if (profile.all.count() > 0) return;
  throw Error(ErrorKind::bad_input, "the table has no known value to fill from");
}

}  // namespace gapless
