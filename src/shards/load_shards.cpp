#include "shards/load_shards.hpp"

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "kernels/buffer.hpp"
#include "shards/pages.hpp"

namespace gapless {

template <class T>
Shard<T> open_packed(Device& device, const ShardRange<T>& range, std::int64_t columns,
                     const std::byte* packed) {
  if (range.is_sparse) return open_shard(device, range.compressed(packed), columns);
  return open_shard(device, DenseCells<T>{reinterpret_cast<const T*>(packed), range.rows, columns});
}

template <class T>
Shards<T> load_shards(const Context& context, Device& device, const RowSource<T>& source,
                      const std::vector<ShardRange<T>>& ranges) {
  const RowShape shape = source.shape();
  Shards<T> shards(shape.columns, shape.is_sparse);
  Pages desk;
  const auto load = [&](const ShardRange<T>& piece, std::byte* to) {
    const std::int64_t rows = ranges.back().end_row() - ranges[0].first_row;
    report_progress(context, "loading", 1.0 * (piece.first_row - ranges[0].first_row) / rows);
    if (device.is_host()) return pack_rows(thread_count(context), source, piece, to);
    if (std::ssize(desk.bytes()) < piece.bytes()) {
      desk = Pages(piece.bytes());
      desk.pin(device);
    }
    pack_rows(thread_count(context), source, piece, desk.bytes().data());
    device.upload(to, desk.bytes().data(),
                  piece.is_sparse ? piece.bytes() : piece.values * sizeof(T));
  };
  for (const ShardRange<T>& range : ranges) {
    Buffer<std::byte> packed(device, range.bytes());
    const std::int64_t piece_values = range.is_sparse ? range.values : upload_bytes / sizeof(T);
    for (const auto& piece :
         cut_rows(source, range.first_row, range.end_row(), range.rows, piece_values)) {
      load(piece, packed.data() + (piece.first_row - range.first_row) * shape.columns * sizeof(T));
    }
    Shard<T> shard = open_packed(device, range, shape.columns, packed.data());
    shard.storage = std::make_shared<std::pair<Buffer<std::byte>, std::shared_ptr<void>>>(
        std::move(packed), std::move(shard.storage));
    shards.append(std::move(shard));
  }
  return shards;
}

template Shard<float> open_packed(Device&, const ShardRange<float>&, std::int64_t,
                                  const std::byte*);
template Shard<double> open_packed(Device&, const ShardRange<double>&, std::int64_t,
                                   const std::byte*);
template Shards<float> load_shards(const Context&, Device&, const RowSource<float>&,
                                   const std::vector<ShardRange<float>>&);
template Shards<double> load_shards(const Context&, Device&, const RowSource<double>&,
                                    const std::vector<ShardRange<double>>&);

}  // namespace gapless
