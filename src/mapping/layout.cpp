#include "mapping/layout.hpp"

#include <bit>

#include "backends/reference/counting_sort.hpp"
#include "gapless/error.hpp"
#include "mapping/tile_plan.hpp"

namespace gapless {
namespace {

/// Gives the device arrays that lie in host memory. Empty ones become null.
class Uploads {
 public:
  template <class Array>
  const typename Array::value_type* operator()(Device& device, const Array& host) {
    if (host.empty()) return nullptr;
    const auto& buffer = buffers_.emplace_back(device, std::as_bytes(std::span(host)));
    return reinterpret_cast<const typename Array::value_type*>(buffer.data());
  }

 private:
  std::vector<Buffer<std::byte>> buffers_;
};

class ListedLayout final : public Layout {
 public:
  ListedLayout(Device& device, const Rules& rules, bool is_racy, MappingFaults* faults)
      : device_(device), is_racy_(is_racy), faults_(faults) {
    const auto place = [&](auto host) {
      return device.is_host() && !host.empty() ? host.data() : uploads_(device, host);
    };
    list_ = {{place(rules.from), place(rules.weights)},
             place(rules.to),
             std::ssize(rules.to),
             rules.targets};
  }

  void reduce(const Reduction& reduction) override {
    device_.mapping().scatter(list_, reduction, is_racy_, faults_);
  }
  [[nodiscard]] std::int64_t partials() const override { return 0; }

 private:
  Device& device_;
  bool is_racy_;
  MappingFaults* faults_;
  Uploads uploads_;
  RuleList list_;
};

class TiledLayout final : public Layout {
 public:
  TiledLayout(Device& device, int threads, const TilePlan& plan, std::int32_t targets)
      : device_(device),
        tiles_(plan.shape),
        runs_(device, threads, {plan.shape.run_count, targets, plan.run_targets}) {
    tiles_.slots = uploads_(device, plan.slots);
    tiles_.rounds = uploads_(device, plan.rounds);
    tiles_.first_rounds = uploads_(device, plan.first_rounds);
    tiles_.runs = uploads_(device, plan.runs);
    tiles_.first_runs = uploads_(device, plan.first_runs);
    tiles_.places = uploads_(device, plan.places);
    tiles_.pieces = uploads_(device, plan.pieces);
  }

  void reduce(const Reduction& reduction) override {
    const Buffer<double> run_totals(device_, reduction.batch.vectors * tiles_.run_count);
    device_.mapping().fold_tiles(tiles_,
                                 {reduction.fold, reduction.batch, run_totals.data(), nullptr});
    runs_.reduce(reduction, run_totals.data(), tiles_.run_count);
  }
  [[nodiscard]] std::int64_t partials() const override {
    return tiles_.run_count + runs_.partials();
  }

 private:
  Device& device_;
  Uploads uploads_;
  Tiles tiles_;
  SortedLayout runs_;
};

}  // namespace

std::unique_ptr<Layout> list_rules(Device& device, const Rules& rules, bool is_racy,
                                   MappingFaults* faults) {
  return std::make_unique<ListedLayout>(device, rules, is_racy, faults);
}

std::unique_ptr<Layout> tile_rules(Device& device, int threads, const Rules& rules, ValueType type,
                                   std::int64_t most_runs) {
  const auto plan = plan_tiles(threads, rules, type, device.mapping().tile_limits(), most_runs);
  if (!plan) return nullptr;
  return std::make_unique<TiledLayout>(device, threads, *plan, rules.targets);
}

SortedLayout::SortedLayout(Device& device, int threads, const Rules& rules) : device_(device) {
  const std::int64_t count = std::ssize(rules.to);
  if (count > std::numeric_limits<std::int32_t>::max()) {
    throw Error(ErrorKind::bad_input,
                "a GPU sorts fewer than 2^31 rules; map them racily, or on the CPU");
  }
  std::vector<std::int64_t> starts(std::int64_t{rules.targets} + 1);
  std::vector<std::int32_t> from(count);
  const RuleTerms terms{rules.from.empty() ? nullptr : rules.from.data(),
                        rules.weights.empty() ? nullptr : rules.weights.data()};
  const auto sort = [&]<class Weight>(std::vector<Weight>& weights) {
    const auto walk = [&](std::int64_t begin, std::int64_t end, auto visit) {
      for (std::int64_t rule = begin; rule < end; ++rule) {
        if (rules.to[rule] == no_target) continue;
        visit(rules.to[rule], static_cast<std::int32_t>(terms.source(rule)),
              static_cast<Weight>(terms.weight(rule)));
      }
    };
    counting_sort(threads, count, walk,
                  LineStore<Weight>{.count = rules.targets,
                                    .starts = starts.data(),
                                    .indices = from.data(),
                                    .values = weights.data()});
  };
  if (terms.weights) {
    std::vector<double> weights(count);
    sort(weights);
    weights_ = Buffer<double>(device, std::span(weights).first(starts.back()));
  } else {
    std::vector<std::uint8_t> ones(count);
    sort(ones);
  }
  from_ = Buffer<std::int32_t>(device, std::span(from).first(starts.back()));
  cut_into_passes(std::move(starts));
}

void SortedLayout::cut_into_passes(std::vector<std::int64_t> starts) {
  const std::int64_t rows = std::ssize(starts) - 1;
  for (;;) {
    const auto mean = static_cast<std::uint64_t>(starts.back() / std::max<std::int64_t>(rows, 1));
    const auto lanes = static_cast<int>(std::bit_floor(std::clamp<std::uint64_t>(mean / 4, 1, 32)));
    const std::int64_t longest = std::int64_t{48} * lanes;
    const auto is_long = [=](std::int64_t begin, std::int64_t end) {
      return end - begin > longest;
    };
    if (std::ranges::adjacent_find(starts, is_long) == starts.end()) {
      passes_.push_back({Buffer<std::int64_t>(device_, starts), lanes});
      return;
    }
    std::vector<std::int64_t> pieces;
    const std::int64_t end = starts.back();
    for (std::int64_t row = 0; row < rows; ++row) {
      for (auto at = std::exchange(starts[row], std::ssize(pieces)); at < starts[row + 1];
           at += longest) {
        pieces.push_back(at);
      }
    }
    starts.back() = std::ssize(pieces);
    pieces.push_back(end);
    passes_.push_back({Buffer<std::int64_t>(device_, pieces), lanes});
  }
}

void SortedLayout::reduce(const Reduction& reduction, const void* partials,
                          std::int64_t partials_per_vector) {
  RuleTerms terms{from_.data(), weights_.data()};
  Buffer<std::byte> earlier;
  for (const Pass& pass : passes_) {
    const std::int64_t rows = pass.starts.size() - 1;
    const SortedRules rules{terms,      pass.starts.data(), rows,
                            pass.lanes, partials,           partials_per_vector};
    if (&pass == &passes_.back()) return device_.mapping().gather(rules, reduction);
    const Batch& batch = reduction.batch;
    Buffer<std::byte> totals(device_, batch.vectors * rows * total_bytes(batch.type));
    device_.mapping().gather(rules, {reduction.fold, batch, totals.data(), nullptr});
    earlier = std::move(totals);
    terms = {};
    partials = earlier.data();
    partials_per_vector = rows;
  }
}

std::int64_t SortedLayout::partials() const {
  std::int64_t count = 0;
  for (const Pass& pass : std::span(passes_).first(passes_.size() - 1)) count += pass.starts.size();
  return count;
}

}  // namespace gapless
