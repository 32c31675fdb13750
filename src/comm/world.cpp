#include "comm/world.hpp"

#include <algorithm>
#include <thread>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"

namespace gapless {

void World::sum(std::span<double> values) {
  if (place().size == 1) return;
  std::vector<double> parts(round_up(std::ssize(values), place().size));
  std::ranges::copy(values, parts.begin());
  sum_parts(parts);
  share_parts(std::as_writable_bytes(std::span(parts)));
  std::copy_n(parts.begin(), values.size(), values.begin());
}

std::vector<double> World::collect(std::span<const double> values) {
  std::vector<double> all(values.size() * place().size);
  std::ranges::copy(values, all.begin() + place().index * std::ssize(values));
  share_parts(std::as_writable_bytes(std::span(all)));
  return all;
}

std::vector<World::Bytes> World::gather(std::span<const std::byte> bytes) {
  std::vector<Bytes> all;
  if (is_first()) {
    all.emplace_back(bytes.begin(), bytes.end());
    for (int from = 1; from < place().size; ++from) all.push_back(receive(from));
  } else {
    send(0, bytes);
  }
  return all;
}

void World::barrier() {
  Bytes tokens(place().size);
  share_parts(tokens);
}

Context share_machine(Context context, Place local, std::span<const int> gpus) {
  if (context.threads == 0) {
    // A launcher that binds processes to cores has shared them out already.
    const int even_share = static_cast<int>(std::thread::hardware_concurrency()) / local.size;
    context.threads = std::clamp(even_share, 1, thread_count(context));
  }
  const std::vector<int> choice =
      context.gpus.empty() ? std::vector(gpus.begin(), gpus.end()) : context.gpus;
  if (!choice.empty()) context.gpus = {choice[local.index % choice.size()]};
  return context;
}

}  // namespace gapless
