#include "gapless/mapping.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "backends/open_device.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "kernels/transfers.hpp"
#include "mapping/check_rules.hpp"
#include "mapping/device_mapping.hpp"
#include "mapping/stages.hpp"

namespace gapless {
namespace {

Batch batch_of(const Rules& rules, const AnyVectors& any) {
  const auto describe = [&]<class T>(const Vectors<T>& vectors) {
    const std::int64_t values = std::ssize(vectors.values);
    const std::int64_t results = std::ssize(vectors.results);
    const std::int64_t count = rules.sources > 0   ? values / rules.sources
                               : rules.targets > 0 ? results / rules.targets
                                                   : 0;
    if (values != count * rules.sources || results != count * rules.targets) {
      throw Error(ErrorKind::bad_input, std::to_string(values) + " values and room for " +
                                            std::to_string(results) +
                                            " results are not the same number of vectors of " +
                                            std::to_string(rules.sources) + " sources and of " +
                                            std::to_string(rules.targets) + " targets");
    }
    return Batch{value_type<T>, vectors.values.data(), vectors.results.data(),
                 rules.sources, rules.targets,         count};
  };
  return std::visit(describe, any);
}

/// An upper estimate for the rules and one vector, in whatever layout.
void check_memory(const Context& context, const Device& device, const Rules& rules,
                  ValueType type) {
  const std::int64_t totals = rules.targets * (4 * total_bytes(type) + 1);
  const std::int64_t count = std::ssize(rules.to);
  const std::int64_t copies = count * (rules.weights.empty() ? 24 : 32) +
                              (rules.sources + rules.targets) * value_bytes(type);
  const std::int64_t of_threads =
      std::min(count / 4, std::int64_t{rules.targets} * thread_count(context)) * total_bytes(type);
  const std::int64_t bytes = totals + (device.is_host() ? of_threads : copies);
  if (context.memory == 0 || bytes <= context.memory) return;
  throw Error(ErrorKind::bad_option, "the mapping needs " + std::to_string(bytes) + " bytes on " +
                                         device.name() + ", but --memory allows " +
                                         std::to_string(context.memory) + "; raise it");
}

/// Takes vectors in host memory through the device, a few at a time.
void apply_from_host(const Context& context, Device& device, DeviceMapping& mapping,
                     const Rules& rules, const Batch& batch) {
  const std::int64_t in_bytes = batch.sources * value_bytes(batch.type);
  const std::int64_t out_bytes = batch.targets * value_bytes(batch.type);
  const std::int64_t room = context.memory > 0 ? std::min<std::int64_t>(context.memory / 8, 1 << 28)
                                               : std::int64_t{1} << 28;
  const std::int64_t work = std::max(in_bytes + 4 * out_bytes, std::ssize(rules.to)) + 1;
  const std::int64_t part = std::min(room / work + 1, batch.vectors);
  const Buffer<std::byte> values(device, device.is_host() ? 0 : part * in_bytes);
  const Buffer<std::byte> results(device, device.is_host() ? 0 : part * out_bytes);
  for (std::int64_t first = 0; first < batch.vectors; first += part) {
    report_progress(context, "mapping",
                    static_cast<double>(first) / static_cast<double>(batch.vectors));
    const std::int64_t count = std::min(part, batch.vectors - first);
    const std::byte* in = static_cast<const std::byte*>(batch.values) + first * in_bytes;
    std::byte* out = static_cast<std::byte*>(batch.results) + first * out_bytes;
    if (device.is_host()) {
      mapping.apply(in, out, count);
    } else {
      device.upload(values.data(), in, count * in_bytes);
      mapping.apply(values.data(), results.data(), count);
      device.download(out, results.data(), count * out_bytes);
    }
  }
}

}  // namespace

std::unique_ptr<Device> open_for_mapping(const Context& context) {
  return open_device(context, 0);
}

struct Mapping::State {
  /// A device, with the rules laid out for each type that it has met.
  struct Site {
    std::unique_ptr<Device> device;
    std::array<std::unique_ptr<DeviceMapping>, std::variant_size_v<AnyVectors>> of_type;
  };

  DeviceMapping& laid_out(Site& site, const AnyVectors& vectors, ValueType type) const {
    auto& mapping = site.of_type[vectors.index()];
    if (!mapping) {
      check_memory(context, *site.device, rules, type);
      mapping = std::make_unique<DeviceMapping>(*site.device, thread_count(context), rules, type);
    }
    return *mapping;
  }

  Context context;
  std::vector<std::int32_t> to;
  std::vector<std::int32_t> from;
  std::vector<double> weights;
  std::vector<Operator> operators;
  Rules rules;
  Site chosen;               ///< By the context.
  std::map<int, Site> gpus;  ///< Any others that held vectors.
};

Mapping::Mapping(const Context& context, const Rules& rules) : state_(std::make_unique<State>()) {
  split_into_stages(thread_count(context), rules);
  check_targets(thread_count(context), rules);
  State& state = *state_;
  state.context = context;
  state.to.assign(rules.to.begin(), rules.to.end());
  state.from.assign(rules.from.begin(), rules.from.end());
  state.weights.assign(rules.weights.begin(), rules.weights.end());
  state.operators.assign(rules.operators.begin(), rules.operators.end());
  state.rules = {rules.sources, rules.targets, state.to,
                 state.from,    state.weights, state.operators};
  state.chosen.device = open_for_mapping(context);
}

Mapping::Mapping(Mapping&& other) noexcept = default;
Mapping& Mapping::operator=(Mapping&& other) noexcept = default;
Mapping::~Mapping() = default;

void Mapping::apply(const AnyVectors& vectors) {
  State& state = *state_;
  const Batch batch = batch_of(state.rules, vectors);
  DeviceMapping& mapping = state.laid_out(state.chosen, vectors, batch.type);
  apply_from_host(state.context, *state.chosen.device, mapping, state.rules, batch);
}

void Mapping::apply(const AnyVectors& vectors, const OnGpu& gpu) {
  State& state = *state_;
  const Batch batch = batch_of(state.rules, vectors);
  const bool is_chosen = state.chosen.device->name() == gpu_name(gpu.ordinal);
  State::Site& site = is_chosen ? state.chosen : state.gpus[gpu.ordinal];
  if (!site.device) site.device = open_gpu(gpu.ordinal);
  DeviceMapping& mapping = state.laid_out(site, vectors, batch.type);
  site.device->transfers()->await(gpu.stream);
  mapping.apply(batch.values, batch.results, batch.vectors);
}

void map_values_on(const Context& context, Device& device, const Rules& rules,
                   const AnyVectors& vectors, bool is_racy) {
  const Batch batch = batch_of(rules, vectors);
  check_memory(context, device, rules, batch.type);
  DeviceMapping mapping(device, thread_count(context), rules, batch.type,
                        is_racy ? Walk::racy : Walk::fastest);
  apply_from_host(context, device, mapping, rules, batch);
}

void map_values(const Context& context, const Rules& rules, const AnyVectors& vectors,
                bool is_racy) {
  map_values_on(context, *open_for_mapping(context), rules, vectors, is_racy);
}

}  // namespace gapless
