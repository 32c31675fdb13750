#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/low_rank_types.hpp"
#include "scale/footprint.hpp"
#include "shards/shelf.hpp"

namespace gapless {

/// A factor outside any device.
template <class T>
class HostFactor {
 public:
  HostFactor(std::int64_t lines, int width, Shelf::Place place)
      : lines_(lines), width_(width), shelf_(lines * line_bytes(), place) {}

  [[nodiscard]] std::int64_t lines() const { return lines_; }
  [[nodiscard]] std::int64_t piece_lines() const {
    return std::max<std::int64_t>(1, piece_bytes / line_bytes());
  }
  [[nodiscard]] Shelf& shelf() { return shelf_; }

  /// The first `used` places of some lines.
  [[nodiscard]] std::vector<T> read(std::int64_t first, std::int64_t count, int used) const {
    std::vector<T> values(count * used);
    in_pieces(first, count, Access::read, [&](std::int64_t done, Lines<T> piece) {
      for (std::int64_t line = 0; line < piece.count; ++line) {
        std::copy_n(piece[line], used, values.data() + (done + line) * used);
      }
    });
    return values;
  }

  void write(std::int64_t first, std::int64_t count, int used, const T* values) {
    in_pieces(first, count, Access::write, [&](std::int64_t done, Lines<T> piece) {
      for (std::int64_t line = 0; line < piece.count; ++line) {
        std::fill(std::copy_n(values + (done + line) * used, used, piece[line]), piece[line + 1],
                  0);
      }
    });
  }

  void copy_to(Device& device, std::int64_t first, Lines<T> lines) const {
    in_pieces(first, lines.count, Access::read, [&](std::int64_t done, Lines<T> piece) {
      device.upload(lines[done], piece.data, piece.size() * sizeof(T));
    });
  }

  void copy_from(Device& device, std::int64_t first, Lines<T> lines) {
    in_pieces(first, lines.count, Access::write, [&](std::int64_t done, Lines<T> piece) {
      device.download(piece.data, lines[done], piece.size() * sizeof(T));
    });
  }

 private:
  enum class Access { read, write };

  [[nodiscard]] std::int64_t line_bytes() const { return width_ * sizeof(T); }

  template <class Use>
  void in_pieces(std::int64_t first, std::int64_t count, Access access, Use use) const {
    const Pages desk(shelf_.needs_desk() ? piece_lines() * line_bytes() : 0);
    for (std::int64_t done = 0; done < count; done += piece_lines()) {
      const std::int64_t lines = std::min(piece_lines(), count - done);
      const std::int64_t offset = (first + done) * line_bytes();
      const auto bytes = access == Access::read ? shelf_.get(offset, lines * line_bytes(), desk)
                                                : shelf_.room(offset, lines * line_bytes(), desk);
      use(done, Lines<T>{reinterpret_cast<T*>(bytes.data()), lines, width_});
      if (access == Access::write) shelf_.put(offset, bytes);
    }
  }

  std::int64_t lines_;
  int width_;
  Shelf shelf_;
};

/// All that one process holds of a fit between two sweeps.
template <class T>
struct FitState {
  HostFactor<T> left;  ///< Of this process's rows.
  HostFactor<T> right;
  std::vector<double> record;  ///< As `Als::record` gives it; empty before the first sweep.
};

}  // namespace gapless
