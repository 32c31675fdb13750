// The host's side of many searches on a GPU: their memory, and the order of their kernels.
#pragma once

#include <vector>

#include "backends/cuda/graph_levels.cuh"

namespace gapless::cuda {

class GpuSearches final : public GraphSearches {
 public:
  static std::int64_t bytes_for(const SearchPlan& plan, int parts, std::int64_t slabs) {
    const std::int64_t rows = plan.counts_paths ? parts * warp_size * sizeof(double) : 0;
    const std::int64_t place = 2 * warp_size + 1 + rows + visits_for(plan, parts) * (warp_size + 4);
    return (slabs * place + sizeof(VertexTally)) * plan.ahead.vertices + 8 * (plan.hops + 1L);
  }

  GpuSearches(Gpu& gpu, const SearchPlan& plan) : gpu_(gpu), slabs_{plan, most_parts} {
    while (slabs_.parts > 1 && (bytes_for(plan, slabs_.parts, 1) > plan.bytes ||
                                slabs_.parts / 2 * warp_size >= plan.most_sources)) {
      slabs_.parts /= 2;
    }
    // So many places keep every multiprocessor busy, even on the thin levels of a mesh.
    constexpr std::int64_t ample_places = 1 << 21;
    constexpr std::int64_t ample_bytes = std::int64_t{12} << 30;
    while (slab_count_ * plan.ahead.vertices < ample_places && batch() < plan.most_sources &&
           bytes_for(plan, slabs_.parts, slab_count_ + 1) <= std::min(plan.bytes, ample_bytes)) {
      ++slab_count_;
    }
    const std::int64_t places = slab_count_ * plan.ahead.vertices;
    slabs_.log_size = places * visits_for(plan, slabs_.parts);
    slabs_.reached = zeroed<std::uint8_t>(places * warp_size);
    slabs_.seen = zeroed<std::uint8_t>(places * warp_size);
    slabs_.is_due = zeroed<std::uint8_t>(round_up(places, 128));
    slabs_.paths = held<double>(plan.counts_paths ? places * slabs_.parts * warp_size : 0);
    slabs_.visited = held<std::uint32_t>(slabs_.log_size);
    slabs_.visitors = held<std::uint8_t>(slabs_.log_size * warp_size);
    slabs_.has_overflowed = held<std::uint8_t>(slab_count_);
    slabs_.tallies = zeroed<VertexTally>(plan.ahead.vertices);
    slabs_.pairs_at = zeroed<std::uint64_t>(plan.hops + 1L);
    ends_ = held<LogEnds>(1);
  }

  [[nodiscard]] std::int64_t batch() const override { return slab_count_ * width(); }

  std::vector<std::int32_t> run(std::span<const std::int32_t> sources) override {
    const Buffer<std::int32_t> uploaded(gpu_, sources);
    std::vector<std::int32_t> given_back;
    std::vector<std::uint8_t> has_overflowed(slab_count_);
    for (std::int64_t first = 0; first < uploaded.size(); first += batch()) {
      const auto count = static_cast<int>(std::min(batch(), uploaded.size() - first));
      slabs_.sources = uploaded.data() + first;
      gpu_.zero(slabs_.has_overflowed, slab_count_);
      go_back(go_out(count));
      gpu_.download(has_overflowed.data(), slabs_.has_overflowed, slab_count_);
      for (int index = 0; index < count; ++index) {
        if (has_overflowed[index / width()] != 0) given_back.push_back(sources[first + index]);
      }
    }
    return given_back;
  }

  SearchTallies collect() override {
    SearchTallies tallies = slabs_.plan.empty_tallies();
    move_to_host(tallies.of_vertex, slabs_.tallies);
    move_to_host(tallies.pairs_at, slabs_.pairs_at);
    return tallies;
  }

 private:
  /// The most times that a place is visited.
  static std::int64_t visits_for(const SearchPlan& plan, int parts) {
    return std::min<std::int64_t>(parts * warp_size, plan.hops + 1L);
  }

  [[nodiscard]] int width() const { return slabs_.parts * warp_size; }

  template <class T>
  T* held(std::int64_t count) {
    return reinterpret_cast<T*>(memory_.emplace_back(gpu_, count * sizeof(T)).data());
  }

  template <class T>
  T* zeroed(std::int64_t count) {
    T* values = held<T>(count);
    memory_.back().zero();
    return values;
  }

  template <class T>
  void move_to_host(std::vector<T>& host, T* values) {
    gpu_.download(host.data(), values, host.size() * sizeof(T));
    gpu_.zero(values, host.size() * sizeof(T));
  }

  std::vector<Level> go_out(int count) {
    const std::int64_t places =
        round_up(ceil_div(count, width()) * slabs_.plan.ahead.vertices, 128);
    gpu_.zero(ends_, sizeof(LogEnds));
    gpu_.launch(place_sources, gpu_.striding(count), slabs_, count);
    std::vector<Level> levels;
    for (Level level{}; level.depth <= slabs_.plan.hops; ++level.depth) {
      level.begin = level.end;
      // Few blocks, so that the log stays nearly in the order of the slabs.
      gpu_.launch(log_due, {gpu_.multiprocessors(), level_threads}, slabs_, places, ends_);
      gpu_.download(&level.end, ends_, sizeof(LogEnds));
      if (level.ordinary() + level.hubs() == 0) break;
      gpu_.launch(arrive, level.grid(), slabs_, level);
      gpu_.launch(spread, level.grid(), slabs_, level);
      levels.push_back(level);
    }
    return levels;
  }

  void go_back(std::vector<Level> levels) {
    for (bool is_deepest = true; slabs_.plan.counts_paths && levels.size() > 1;
         is_deepest = false) {
      gpu_.launch(pass_back, levels.back().grid(), slabs_, levels.back(), is_deepest);
      take_out(levels.back());
      levels.pop_back();
    }
    take_out({.end = levels.back().end});
  }

  void take_out(const Level& level) {
    gpu_.launch(leave, gpu_.striding(4L * level.ordinary() + 4L * level.hubs()), slabs_, level);
  }

  Gpu& gpu_;
  Slabs slabs_;
  std::int64_t slab_count_ = 1;
  LogEnds* ends_ = nullptr;
  std::vector<Buffer<std::byte>> memory_;
};

}  // namespace gapless::cuda
