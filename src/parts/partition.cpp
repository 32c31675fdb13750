#include "parts/partition.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/cells.hpp"
#include "core/require.hpp"
#include "core/shuffle.hpp"
#include "kernels/hashed.hpp"
#include "parts/clusters.hpp"
#include "parts/projection.hpp"

namespace gapless {
namespace {

constexpr std::uint64_t direction_stream = 0x5041'0001;
constexpr std::uint64_t weight_stream = 0x5041'0002;
constexpr std::uint64_t deal_stream = 0x5041'0003;
constexpr int most_hashes = 1024;
constexpr int most_buckets = 1 << 24;
// Longer rows are clustered along this many random directions, which keep distances to about 10%.
constexpr int clustered_dimensions = 64;

/// Numbers the labels that are in use from 0, in their order.
RowGroups without_gaps(std::vector<std::int32_t> labels) {
  std::vector<std::int32_t> numbers(std::ranges::max(labels) + 1);
  for (const std::int32_t label : labels) numbers[label] = 1;
  std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
  for (std::int32_t& label : labels) label = numbers[label] - 1;
  return {numbers.back(), std::move(labels)};
}

Partitioned deal_at_random(const Context& context, std::int64_t rows, int parts) {
  std::vector<std::int32_t> labels(rows);
  for (std::int64_t row = 0; row < rows; ++row) labels[row] = static_cast<int>(row % parts);
  shuffle(labels, Random(context.seed, deal_stream));
  const RowGroups groups = without_gaps(std::move(labels));
  return {groups, groups, {}};
}

class Partitioner {
 public:
  Partitioner(const Context& context, Device& device, const Matrix& values,
              const PartitionSettings& settings)
      : context_(context),
        device_(device),
        settings_(settings),
        cells_(context, values),
        parts_(static_cast<int>(std::min<std::int64_t>(settings.parts, cells_.rows()))),
        table_size_(settings.table_size > 0 ? settings.table_size
                                            : static_cast<int>(std::clamp<std::int64_t>(
                                                  4L * parts_, 30, most_buckets))) {}

  [[nodiscard]] Partitioned hash() const {
    const Buffer<float> projected = project_at_random(settings_.hashes);
    const Buffer<std::int32_t> weights(device_, hash_weights());
    const Buffer<double> keys(device_, cells_.rows());
    const Buffer<std::int32_t> buckets(device_, cells_.rows());
    Buffer<std::int32_t> loads(device_, table_size_);
    loads.zero();
    device_.hashed().hash({cells_.rows(), settings_.hashes, table_size_, projected.data(),
                           weights.data(), keys.data(), buckets.data(), loads.data()});
    return merge(buckets.download(), loads, on_host(projected));
  }

  /// A row goes to the part in which the middle of its known cells falls.
  [[nodiscard]] Partitioned split_evenly() const {
    DenseMatrix<float> projection = on_host(project_at_random(settings_.hashes));
    const std::vector<std::int32_t> weights = hash_weights();
    std::vector<double> keys(cells_.rows());
    for (std::int64_t row = 0; row < cells_.rows(); ++row) {
      keys[row] = std::inner_product(weights.begin(), weights.end(), &projection(row, 0), 0.0);
    }
    std::vector<std::int64_t> order(cells_.rows());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::int64_t row) { return std::pair(keys[row], row); });
    const double per_part = std::max(1.0, static_cast<double>(cells_.known()) / parts_);
    std::vector<std::int32_t> labels(cells_.rows());
    double before = 0;
    for (const std::int64_t row : order) {
      const auto known = static_cast<double>(cells_.known_in(row));
      labels[row] = std::min(parts_ - 1, static_cast<int>((before + known / 2) / per_part));
      before += known;
    }
    const RowGroups groups = without_gaps(std::move(labels));
    return {groups, groups, std::move(projection)};
  }

  [[nodiscard]] Partitioned cluster() const {
    const auto axis = [](int direction, std::int32_t column) { return direction == column; };
    DenseMatrix<float> points = on_host(
        cells_.columns() > clustered_dimensions
            ? project_at_random(clustered_dimensions)
            : project_rows(context_, device_, cells_, settings_.has_time, cells_.columns(), axis));
    const auto find = settings_.method == Partition::kmeans ? kmeans_clusters : mixture_clusters;
    std::vector<std::int32_t> labels = find(context_, points, table_size_);
    std::vector<std::int32_t> loads(table_size_);
    for (const std::int32_t label : labels) ++loads[label];
    return merge(std::move(labels), Buffer<std::int32_t>(device_, loads), std::move(points));
  }

 private:
  [[nodiscard]] Buffer<float> project_at_random(int directions) const {
    const Random random(context_.seed, direction_stream);
    return project_rows(context_, device_, cells_, settings_.has_time, directions,
                        [&](int direction, std::int32_t column) {
                          return random.normal(std::int64_t{direction} * cells_.columns() + column);
                        });
  }

  [[nodiscard]] DenseMatrix<float> on_host(const Buffer<float>& projected) const {
    return {cells_.rows(), projected.size() / cells_.rows(), projected.download()};
  }

  [[nodiscard]] std::vector<std::int32_t> hash_weights() const {
    if (settings_.hashes == 1) return {1};
    const Random random(context_.seed, weight_stream);
    std::vector<std::int32_t> weights(settings_.hashes);
    for (int hash = 0; hash < settings_.hashes; ++hash) {
      weights[hash] = 1 + static_cast<std::int32_t>(random.bits(hash) % 100);
    }
    return weights;
  }

  [[nodiscard]] Partitioned merge(std::vector<std::int32_t> buckets,
                                  const Buffer<std::int32_t>& loads,
                                  DenseMatrix<float> projection) const {
    const Buffer<std::int32_t> room(device_, BucketMerge::room_per_bucket * table_size_);
    const Buffer<std::int32_t> merged(device_, table_size_);
    device_.hashed().merge({table_size_, parts_, loads.data(), room.data(), merged.data()});
    const std::vector<std::int32_t> part_of_bucket = merged.download();
    std::vector<std::int32_t> parts = buckets;
    for (std::int32_t& label : parts) label = part_of_bucket[label];
    return {without_gaps(std::move(parts)), without_gaps(std::move(buckets)),
            std::move(projection)};
  }

  const Context& context_;
  Device& device_;
  PartitionSettings settings_;
  UnitCells cells_;
  int parts_;
  int table_size_;
};

}  // namespace

std::vector<std::vector<std::int64_t>> RowGroups::members() const {
  std::vector<std::vector<std::int64_t>> rows(count);
  for (std::int64_t row = 0; row < std::ssize(of_row); ++row) rows[of_row[row]].push_back(row);
  return rows;
}

void RowGroups::require_rows(std::int64_t rows) const {
  const auto is_group = [&](std::int32_t group) { return group >= 0 && group < count; };
  require_option(std::ssize(of_row) == rows && std::ranges::all_of(of_row, is_group),
                 "each row must belong to one of the parts");
}

Partitioned partition_rows(const Context& context, Device& device, const Matrix& values,
                           const PartitionSettings& settings) {
  require_option(settings.parts >= 1, "the number of parts must be at least 1");
  require_option(settings.hashes >= 1 && settings.hashes <= most_hashes,
                 "the number of hash functions must be from 1 to " + std::to_string(most_hashes));
  require_option(settings.table_size >= 0 && settings.table_size <= most_buckets,
                 "the hash table may have at most " + std::to_string(most_buckets) + " buckets");
  if (row_count(values) == 0 || column_count(values) == 0) {
    throw Error(ErrorKind::bad_input, "an empty table cannot be split into parts");
  }
  if (settings.method == Partition::random) {
    return deal_at_random(context, row_count(values), settings.parts);
  }
  const Partitioner partitioner(context, device, values, settings);
  if (settings.method == Partition::hash) return partitioner.hash();
  return settings.method == Partition::even ? partitioner.split_evenly() : partitioner.cluster();
}

}  // namespace gapless
