#include "complete/job.hpp"

namespace gapless {

Job::Job(const Context& given_context, const Table& given_table)
    : context(given_context), table(given_table), profile(profile_of(context, table)) {
  // A small table takes thousands of steps that are each shorter than the waking of a thread, and
  // far shorter than its wait for a core on a busy machine.
  constexpr std::int64_t worth_threads = 30'000;
  if (profile.all.count() < worth_threads) context.threads = 1;
}

}  // namespace gapless
