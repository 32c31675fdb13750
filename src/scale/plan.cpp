// The plan tries the residences from the fastest on, and in each the shards from the largest on.
#include "scale/plan.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <limits>
#include <numeric>
#include <optional>

#include "core/arithmetic.hpp"
#include "lowrank/half_step.hpp"
#include "scale/budget.hpp"
#include "scale/footprint.hpp"
#include "shards/shards.hpp"
#include "shards/spool.hpp"

namespace gapless {
namespace {

constexpr std::int64_t largest_packed_shard = 1 << 29;

class Planner {
 public:
  Planner(const RowShape& shape, const AlsSettings& settings, const Room& room, int value_bytes)
      : shape_(shape),
        settings_(settings),
        room_(room),
        sizes_(shape, settings, room, value_bytes) {}

  MemoryPlan choose() {
    for (const Residence residence : {Residence::device, Residence::host, Residence::disk}) {
      for (const bool rereads : {false, true}) {
        if (!is_offered(residence, rereads)) continue;
        for (const bool spools_left : {false, true}) {
          const auto plan = with_largest_shards(
              {.residence = residence, .rereads_source = rereads, .spools_left = spools_left});
          if (plan) return *plan;
        }
      }
    }
    refuse();
  }

 private:
  [[nodiscard]] bool is_on_host() const { return room_.gpu_bytes.empty(); }

  [[nodiscard]] std::int64_t device_room() const {
    return is_on_host() ? room_.host_bytes / room_.ranks : std::ranges::min(room_.gpu_bytes);
  }

  [[nodiscard]] bool is_offered(Residence residence, bool rereads) const {
    if (residence == Residence::device) return !rereads;
    if (residence == Residence::host) return !rereads || shape_.origin == Origin::memory;
    return shape_.origin != Origin::memory && rereads == (shape_.origin == Origin::file);
  }

  std::optional<MemoryPlan> with_largest_shards(MemoryPlan plan) {
    const bool is_resident = plan.residence == Residence::device;
    std::int64_t bytes = best_shard_bytes(is_resident);
    // Tiny shards are slow, so the last resort alone may have them.
    const bool is_last = !is_resident && plan.spools_left &&
                         (plan.rereads_source || plan.residence == Residence::disk);
    const std::int64_t least = is_last ? 1 : std::min(bytes, device_room()) / 64;
    plan.slots = is_resident ? 0 : plan.residence == Residence::disk ? 3 : 2;
    for (bytes = std::max<std::int64_t>(bytes, 1); bytes > 0 && bytes >= least;
         bytes = bytes * 3 / 4) {
      cut(plan, bytes);
      plan.normal_bytes = normal_bytes(plan, is_last && bytes < device_room() / 1024);
      if (is_resident ? fits_resident(plan) : fits_streamed(plan)) return plan;
    }
    return std::nullopt;
  }

  // The first load of a pass and its last visit overlap nothing, so streamed shards should be many.
  // But each visit goes through the whole right factor, so they should be much larger than that.
  [[nodiscard]] std::int64_t best_shard_bytes(bool is_resident) const {
    const std::int64_t all = sizes_.packed(shape_.rows, sizes_.all_values());
    if (is_resident) return shape_.is_sparse ? largest_packed_shard : all;
    const std::int64_t share = all / room_.ranks;
    return std::clamp<std::int64_t>(std::clamp(8 * sizes_.right_factor(), share / 32, share / 8),
                                    4 << 20, largest_packed_shard);
  }

  void cut(MemoryPlan& plan, std::int64_t bytes) const {
    const std::int64_t values = std::max<std::int64_t>(sizes_.all_values(), 1);
    const std::int64_t rows = std::max<std::int64_t>(shape_.rows, 1);
    const std::int64_t longest_row = std::clamp<std::int64_t>(shape_.columns, 1, values);
    const double share = static_cast<double>(bytes) / sizes_.packed(rows, values);
    // Rows that are shorter than most may come twice as many to a shard.
    const std::int64_t wanted = std::llround(share * rows * (shape_.is_sparse ? 2 : 1));
    plan.shard_rows = std::clamp<std::int64_t>(wanted, 1, std::min(rows, most_shard_rows));
    if (plan.shard_rows < rows && plan.shard_rows > 128) plan.shard_rows -= plan.shard_rows % 128;
    plan.shard_values = shape_.is_sparse ? std::clamp(static_cast<std::int64_t>(share * values),
                                                      longest_row, values)
                                         : plan.shard_rows * shape_.columns;
    plan.shards =
        std::max(ceil_div(shape_.rows, plan.shard_rows),
                 ceil_div(sizes_.all_values(), std::max<std::int64_t>(plan.shard_values, 1)));
    plan.cell_bytes =
        sizes_.packed(shape_.rows, sizes_.all_values()) + 2 * plan.shards * Spool::block;
  }

  // Each batch of the columns' normal matrices costs a pass, which is dear if it is streamed.
  [[nodiscard]] std::int64_t normal_bytes(const MemoryPlan& plan, bool is_scarce) const {
    constexpr int most_streamed_batches = 4;
    if (settings_.step == AlsStep::iterative || settings_.step == AlsStep::stochastic) return 0;
    const std::int64_t least = sizes_.normal_matrix() * room_.ranks * room_.processes;
    if (plan.residence == Residence::device) {
      return std::max(least, std::min(device_room() / 16,
                                      usual_normal_bytes(is_on_host(), sizes_.normal_matrix())));
    }
    const std::int64_t bytes = is_scarce ? least : std::max(least, device_room() / 6);
    const bool is_too_slow = bytes * most_streamed_batches < sizes_.column_matrices();
    return is_too_slow && settings_.step != AlsStep::exact ? 0 : bytes;
  }

  bool fits_resident(MemoryPlan& plan) {
    plan.largest_shares.clear();
    plan.host_bytes = sizes_.host(plan);
    plan.gpu_bytes = 0;
    const std::int64_t free_on_host = room_.host_bytes - plan.host_bytes;
    const auto need = [&](double share) {
      return sizes_.solver(plan) + sizes_.resident(plan, share);
    };
    for (int rank = 0; rank < room_.ranks; ++rank) {
      const std::int64_t room = is_on_host() ? free_on_host / room_.ranks : room_.gpu_bytes[rank];
      if (need(0) > room) return false;
      double share = need(1) <= room ? 1 : 0;
      for (int halvings = 1; halvings < 20 && share < 1; ++halvings) {
        const double larger = share + std::ldexp(1.0, -halvings);
        if (need(larger) <= room) share = larger;
      }
      plan.largest_shares.push_back(share);
      plan.host_bytes += is_on_host() ? need(share) : 0;
      plan.gpu_bytes = std::max(plan.gpu_bytes, is_on_host() ? 0 : need(share));
    }
    plan.disk_bytes = plan.spools_left ? sizes_.left_factor() : 0;
    return std::reduce(plan.largest_shares.begin(), plan.largest_shares.end()) >= 1 &&
           plan.host_bytes <= room_.host_bytes && plan.disk_bytes <= room_.disk_bytes;
  }

  bool fits_streamed(MemoryPlan& plan) {
    const std::int64_t in_device = sizes_.solver(plan) + sizes_.streamed(plan);
    const bool spools_cells = plan.residence == Residence::disk && !plan.rereads_source;
    plan.gpu_bytes = is_on_host() ? 0 : in_device;
    plan.host_bytes = sizes_.host(plan) + (is_on_host() ? room_.ranks * in_device : 0);
    plan.disk_bytes =
        (spools_cells ? plan.cell_bytes : 0) + (plan.spools_left ? sizes_.left_factor() : 0);
    plan.bypasses_cache = plan.disk_bytes + plan.host_bytes > room_.cache_bytes;
    least_gpu_bytes_ = std::min(least_gpu_bytes_, plan.gpu_bytes);
    least_host_bytes_ = std::min(least_host_bytes_, plan.host_bytes);
    if (plan.gpu_bytes > device_room() || plan.host_bytes > room_.host_bytes) return false;
    least_disk_bytes_ = std::min(least_disk_bytes_, plan.disk_bytes);
    return plan.disk_bytes <= room_.disk_bytes;
  }

  [[noreturn]] void refuse() const {
    const auto shortage = [](std::int64_t needed, const std::string& where, std::int64_t free) {
      return "this fit needs " + bytes_in_words(needed) + " " + where + ", and " +
             bytes_in_words(std::max<std::int64_t>(free, 0)) + " is free";
    };
    if (least_disk_bytes_ < unknown) {
      throw Error(ErrorKind::system,
                  shortage(least_disk_bytes_, "in " + Spool::folder(), room_.disk_bytes) +
                      "; make room there, set TMPDIR to a larger disk, or allow more --memory");
    }
    const std::string advice = std::string(" for it; allow more with --memory") +
                               (settings_.rank > 1 ? ", or lower --rank" : "");
    if (!is_on_host() && least_gpu_bytes_ > device_room()) {
      throw Error(ErrorKind::bad_option,
                  shortage(least_gpu_bytes_, "of GPU memory", device_room()) + advice);
    }
    throw Shortage(shortage(least_host_bytes_, "of memory", room_.host_bytes) + advice, "this fit",
                   least_host_bytes_ - room_.host_bytes);
  }

  static constexpr std::int64_t unknown = std::numeric_limits<std::int64_t>::max();

  const RowShape& shape_;
  const AlsSettings& settings_;
  const Room& room_;
  Footprint sizes_;
  /// Of the plans that were tried.
  std::int64_t least_gpu_bytes_ = unknown;
  std::int64_t least_host_bytes_ = unknown;
  std::int64_t least_disk_bytes_ = unknown;
};

}  // namespace

template <class T>
MemoryPlan plan_memory(const RowShape& shape, const AlsSettings& settings, const Room& room) {
  return Planner(shape, settings, room, sizeof(T)).choose();
}

std::string bytes_in_words(std::int64_t bytes) {
  if (bytes < 1024) return std::to_string(bytes) + " bytes";
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  const int unit = (std::bit_width(static_cast<std::uint64_t>(bytes)) - 11) / 10;
  const double amount = std::ldexp(static_cast<double>(bytes), -10 * (unit + 1));
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.1f %s", amount, units[unit]);
  return text.data();
}

template MemoryPlan plan_memory<float>(const RowShape&, const AlsSettings&, const Room&);
template MemoryPlan plan_memory<double>(const RowShape&, const AlsSettings&, const Room&);

}  // namespace gapless
