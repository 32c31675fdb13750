#include "service/workers.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace gapless::service {

std::vector<Context> worker_contexts(const Context& context) {
  const int count = std::max(1, static_cast<int>(context.gpus.size()));
  std::vector<Context> contexts;
  for (int worker = 0; worker < count; ++worker) {
    // Each caller of a parallel loop has a pool of its own, so the cores are dealt out here.
    Context own{.device = context.device, .threads = std::max(1, thread_count(context) / count)};
    if (!context.gpus.empty()) own.gpus = {context.gpus[worker]};
    // The host's memory is settled when a job is let in.
    if (context.device == DeviceKind::cuda) own.memory = context.memory;
    contexts.push_back(own);
  }
  return contexts;
}

void work(const std::stop_token& stop, const Context& context, JobBoard& board) {
  while (const std::shared_ptr<Run> run = board.next(stop)) {
    Context own = context;
    own.seed = run->options.seed;
    own.progress = [&](const Progress& progress) { board.report(*run, progress); };
    own.should_stop = [&] { return run->is_dropped || stop.stop_requested(); };
    try {
      board.finish(*run, complete(own, run->options.fill, std::move(run->uploads)));
    } catch (const Error& error) {
      const bool is_input =
          error.kind() == ErrorKind::bad_input || error.kind() == ErrorKind::bad_option;
      board.fail(*run, is_input ? Cause::input : Cause::server, error.what());
    } catch (const std::exception&) {
      board.fail(*run, Cause::server, "the server ran out of memory, or failed otherwise");
    }
  }
}

}  // namespace gapless::service
