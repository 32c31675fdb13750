// The method is that of paper 004, a scatter and reduce, taken once for each stage.
#include "mapping/device_mapping.hpp"

#include <algorithm>
#include <string>

#include "mapping/check_rules.hpp"
#include "mapping/layout.hpp"
#include "mapping/stages.hpp"

namespace gapless {
namespace {

/// With fewer values, a GPU's cache holds them all, and gathering them is as fast as tiles.
constexpr std::int64_t fewest_tiled = 1 << 22;
/// A batch is taken in parts whose totals need about this much memory.
constexpr std::int64_t part_bytes = 64 << 20;

Fold fold_of(Operator op) {
  switch (op) {
    case Operator::min:
      return Fold::min;
    case Operator::max:
      return Fold::max;
    case Operator::count:
      return Fold::count;
    default:
      return Fold::sum;
  }
}

}  // namespace

class DeviceMapping::LoadedStage {
 public:
  LoadedStage(DeviceMapping& owner, int threads, Stage stage, Walk walk)
      : device_(owner.device_), faults_(owner.faults_.data()), stage_(std::move(stage)) {
    const Rules rules = stage_.rules(owner.rules_);
    rows_ = rules.targets;
    if (!stage_.targets.empty()) targets_ = Buffer<std::int32_t>(device_, stage_.targets);

    const bool lacks_atomics =
        owner.type_ == ValueType::int64 && folds::is_extreme(fold_of(stage_.op));
    if (walk == Walk::racy && lacks_atomics) walk = Walk::fastest;
    if (walk == Walk::racy || (walk == Walk::fastest && device_.is_host())) {
      layout_ = list_rules(device_, rules, walk == Walk::racy, faults_);
      return;
    }
    check_targets(threads, rules);
    const std::int64_t count = std::ssize(rules.to);
    if (walk == Walk::tiled || (walk == Walk::fastest && count >= fewest_tiled)) {
      layout_ = tile_rules(device_, threads, rules, owner.type_, count / 3);
    }
    if (!layout_) layout_ = std::make_unique<SortedLayout>(device_, threads, rules);
  }

  [[nodiscard]] std::int64_t totals_per_vector() const { return 2 * rows_ + layout_->partials(); }

  void apply(const Batch& batch) {
    // Integers have no -0 to tell that no term arrived.
    const bool needs_counts = stage_.op == Operator::mean ||
                              (stage_.op == Operator::sum && batch.type == ValueType::int64);
    const std::int64_t places = batch.vectors * rows_;
    const std::int64_t bytes = places * total_bytes(batch.type);
    const Buffer<std::byte> room(device_, (needs_counts ? 2 : 1) * bytes + places);
    std::byte* counts = needs_counts ? room.data() + bytes : nullptr;
    auto* ruled = reinterpret_cast<std::uint8_t*>(room.data() + room.size() - places);
    layout_->reduce({fold_of(stage_.op), batch, room.data(), ruled});
    const Fold counting = stage_.op == Operator::mean ? Fold::weight : Fold::count;
    if (needs_counts) layout_->reduce({counting, batch, counts, ruled});
    device_.mapping().finish(
        {stage_.op, batch, rows_, targets_.data(), room.data(), counts, ruled, faults_});
  }

 private:
  Device& device_;
  MappingFaults* faults_;
  Stage stage_;
  std::int64_t rows_ = 0;
  Buffer<std::int32_t> targets_;
  std::unique_ptr<Layout> layout_;
};

TargetOverflow::TargetOverflow(std::int32_t overflowed)
    : Error(ErrorKind::bad_input, "the value of target " + std::to_string(overflowed) +
                                      " is too large for int64; use float64 values"),
      target(overflowed) {}

DeviceMapping::DeviceMapping(Device& device, int threads, const Rules& rules, ValueType type,
                             Walk walk)
    : device_(device), rules_(rules), type_(type), faults_(device, 1) {
  faults_.zero();
  std::vector<Stage> stages = split_into_stages(threads, rules);
  if (type == ValueType::int64) check_integer_weights(threads, rules);
  for (Stage& stage : stages) {
    stages_.push_back(std::make_unique<LoadedStage>(*this, threads, std::move(stage), walk));
  }
}

DeviceMapping::~DeviceMapping() = default;

void DeviceMapping::apply(const void* values, void* results, std::int64_t vectors) {
  const std::int64_t bytes = value_bytes(type_);
  for (const auto& stage : stages_) {
    const std::int64_t part =
        part_bytes / (stage->totals_per_vector() * total_bytes(type_) + 1) + 1;
    for (std::int64_t first = 0; first < vectors; first += part) {
      stage->apply({type_, static_cast<const std::byte*>(values) + first * rules_.sources * bytes,
                    static_cast<std::byte*>(results) + first * rules_.targets * bytes,
                    rules_.sources, rules_.targets, std::min(part, vectors - first)});
    }
  }
  const MappingFaults faults = faults_.download()[0];
  if (faults.has_stray_target == 0 && faults.overflowed == 0) return;
  faults_.zero();
  check_targets(1, rules_);
  throw TargetOverflow(faults.overflowed - 1);
}

}  // namespace gapless
