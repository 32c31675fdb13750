#pragma once

#include <vector>

#include "gapless/context.hpp"
#include "shards/packed_rows.hpp"
#include "shards/shards.hpp"

namespace gapless {

/// Dense rows go up to a GPU in pieces of this size, and sparse ones a shard at a time.
constexpr std::int64_t upload_bytes = 1 << 26;

/// Over a range that is packed in the device's memory.
template <class T>
Shard<T> open_packed(Device& device, const ShardRange<T>& range, std::int64_t columns,
                     const std::byte* packed);

/// Reads ranges that follow one another into the device, to stay.
template <class T>
Shards<T> load_shards(const Context& context, Device& device, const RowSource<T>& source,
                      const std::vector<ShardRange<T>>& ranges);

}  // namespace gapless
