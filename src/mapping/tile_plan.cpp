#include "mapping/tile_plan.hpp"

#include <algorithm>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "mapping/tile_slots.hpp"

namespace gapless {
namespace {

/// Rounds start on a multiple of this many packs, which is a whole cache line of their slots.
constexpr std::int64_t line_packs = 16;

/// Cuts a range of packs into rounds of even size, at least one.
void add_rounds(std::int64_t begin, std::int64_t end, int step, TilePlan& plan) {
  const auto count = std::max<std::int64_t>(1, ceil_div(end - begin, tiling::round_packs));
  const std::int64_t size = round_up(ceil_div(end - begin, count), line_packs);
  for (std::int64_t round = 0; round < count; ++round) {
    const std::int64_t first = std::min(end, begin + round * size);
    plan.rounds.push_back({static_cast<std::int32_t>(first), static_cast<std::uint16_t>(step),
                           static_cast<std::uint16_t>(std::min(size, end - first)),
                           plan.shape.steps > 0 && round + 1 == count});
  }
}

std::optional<TilePlan> plan_in_place(int threads, const Rules& rules, std::int64_t pack,
                                      const TileLimits& limits) {
  TilePlan plan{.shape = {.workers = limits.workers}};
  const std::int64_t packs = ceil_div(rules.sources, pack);
  const std::int64_t share = round_up(ceil_div(packs, limits.workers), line_packs);
  for (int worker = 0; worker < limits.workers; ++worker) {
    add_rounds(std::min(packs, worker * share), std::min(packs, (worker + 1) * share), 0, plan);
    plan.first_rounds.push_back(static_cast<std::int32_t>(plan.rounds.size()));
  }
  const std::int64_t room = limits.shared_bytes / tiling::pack_bytes * pack;
  if (!assign_slots(threads, rules.to, pack, room, plan)) return std::nullopt;
  return plan;
}

/// Deals the targets out to the workers. The values of a busy one are dealt out singly instead.
class Owners {
 public:
  Owners(const Rules& rules, int workers) : workers_(workers), owners_(rules.targets) {
    constexpr std::int64_t samples = 1 << 20;
    const std::int64_t stride = rules.sources / samples + 1;
    std::vector<std::int32_t> counts(rules.targets);
    for (std::int64_t at = 0; at + stride <= rules.sources; at += stride) {
      const std::int32_t target = rules.to[at + scatter(at, stride)];
      if (target != no_target) ++counts[target];
    }
    const std::int64_t most = rules.sources / stride / (64 * std::int64_t{workers});
    for (std::int64_t target = 0; target < rules.targets; ++target) {
      const std::int64_t turn = target + scatter(target / workers, workers);
      owners_[target] =
          counts[target] > most ? everyone : static_cast<std::uint16_t>(turn % workers);
    }
  }

  [[nodiscard]] std::uint16_t of(std::int32_t target, std::int64_t source) const {
    if (target == no_target) return tiling::unused;
    const std::uint16_t owner = owners_[target];
    return owner == everyone ? static_cast<std::uint16_t>(scatter(source, workers_)) : owner;
  }

 private:
  static constexpr std::uint16_t everyone = 0xfffe;

  /// A number below `range` that no regular pattern in the rules falls in with.
  static std::int64_t scatter(std::int64_t number, std::int64_t range) {
    return std::int64_t{static_cast<std::uint32_t>(number) * 0x9e3779b1U} * range >> 32;
  }

  int workers_;
  std::vector<std::uint16_t> owners_;
};

struct PackRange {
  std::int64_t begin;
  std::int64_t end;
};

/// Plans the pieces and places of one step, and writes the target of each value that it posts to
/// `posted`. Returns what each owner is to read.
std::vector<PackRange> plan_step(const Rules& rules, const Owners& owners, std::int64_t pack,
                                 std::int64_t step, TilePlan& plan, std::int32_t* posted) {
  const std::int64_t workers = plan.shape.workers;
  const std::int64_t chunk_size = tiling::chunk_packs * pack;
  const std::int64_t begin = step * workers * chunk_size;
  const auto for_each_value = [&](auto visit) {
    for (std::int64_t chunk = 0; chunk < workers; ++chunk) {
      const std::int64_t first = begin + chunk * chunk_size;
      for (std::int64_t at = first; at < std::min(rules.sources, first + chunk_size); ++at) {
        visit(at, chunk * workers, plan.places[at]);
      }
    }
  };
  // Until it is known, a value's place holds its owner.
  std::vector<std::int64_t> sizes(workers * workers);
  for_each_value([&](std::int64_t at, std::int64_t first_piece, std::uint16_t& place) {
    place = owners.of(rules.to[at], at);
    if (place != tiling::unused) ++sizes[first_piece + place];
  });

  TilePiece* pieces = plan.pieces.data() + step * workers * workers;
  std::vector<PackRange> inboxes(workers);
  std::vector<std::uint16_t> staged(workers);
  std::int64_t next = 0;
  for (std::int64_t owner = 0; owner < workers; ++owner) {
    inboxes[owner].begin = next = round_up(next, line_packs);
    for (std::int64_t chunk = 0; chunk < workers; ++chunk) {
      const std::int64_t piece = chunk * workers + owner;
      const auto packs = static_cast<std::uint16_t>(ceil_div(std::exchange(sizes[piece], 0), pack));
      pieces[piece] = {static_cast<std::int32_t>(next), staged[chunk], packs};
      staged[chunk] += packs;
      next += packs;
    }
    inboxes[owner].end = next;
  }

  for_each_value([&](std::int64_t at, std::int64_t first_piece, std::uint16_t& place) {
    if (place == tiling::unused) return;
    const TilePiece piece = pieces[first_piece + place];
    const std::int64_t rank = sizes[first_piece + place]++;
    place = static_cast<std::uint16_t>(piece.first_pack * pack + rank);
    posted[piece.posted_at * pack + rank] = rules.to[at];
  });
  return inboxes;
}

std::optional<TilePlan> plan_exchange(int threads, const Rules& rules, std::int64_t pack,
                                      const TileLimits& limits) {
  const int workers = limits.workers;
  const std::int64_t staged = tiling::staged_packs(workers);
  const std::int64_t room = (limits.shared_bytes / tiling::pack_bytes - staged) * pack;
  const std::int64_t step_size = pack * tiling::chunk_packs * workers;
  const std::int64_t steps = ceil_div(rules.sources, step_size);
  if (rules.targets > room * workers || steps > tiling::unused) return std::nullopt;

  TilePlan plan{.shape = {.workers = workers,
                          .steps = static_cast<int>(steps),
                          .step_packs = workers * round_up(staged + line_packs, line_packs)}};
  plan.places.assign(steps * step_size, tiling::unused);
  plan.pieces.resize(steps * workers * workers);
  const std::int64_t step_room = plan.shape.step_packs * pack;
  std::vector<std::int32_t> posted(steps * step_room, no_target);
  std::vector<std::vector<PackRange>> inboxes(steps);
  const Owners owners(rules, workers);
  parallel_for(threads, steps, [&](std::int64_t step) {
    inboxes[step] = plan_step(rules, owners, pack, step, plan, posted.data() + step * step_room);
  });

  // A step lasts as long as its busiest worker.
  std::int64_t lasts = 0;
  for (const auto& of_step : inboxes) {
    const auto size = [](const PackRange& range) { return range.end - range.begin; };
    lasts += size(std::ranges::max(of_step, {}, size));
  }
  if (lasts > 3 * steps * tiling::chunk_packs) return std::nullopt;

  for (int worker = 0; worker < workers; ++worker) {
    for (int step = 0; step < steps; ++step) {
      const PackRange inbox = inboxes[step][worker];
      add_rounds(inbox.begin, inbox.end, step, plan);
    }
    plan.first_rounds.push_back(static_cast<std::int32_t>(plan.rounds.size()));
  }
  if (!assign_slots(threads, posted, pack, room, plan)) return std::nullopt;
  return plan;
}

}  // namespace

std::optional<TilePlan> plan_tiles(int threads, const Rules& rules, ValueType type,
                                   const TileLimits& limits, std::int64_t most_runs) {
  const std::int64_t pack = tiling::pack_bytes / value_bytes(type);
  if (limits.workers == 0 || type == ValueType::int64 || rules.to.empty() || !rules.from.empty() ||
      !rules.weights.empty() ||
      rules.sources / pack >= std::numeric_limits<std::int32_t>::max() / 2) {
    return std::nullopt;
  }
  for (const auto plan_with : {plan_in_place, plan_exchange}) {
    auto plan = plan_with(threads, rules, pack, limits);
    if (plan && plan->shape.run_count <= most_runs) return plan;
  }
  return std::nullopt;
}

}  // namespace gapless
