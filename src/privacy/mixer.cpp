#include "privacy/mixer.hpp"

#include <vector>

#include "backends/open_device.hpp"
#include "core/arithmetic.hpp"
#include "core/progress.hpp"
#include "kernels/arrays.hpp"
#include "kernels/mirror.hpp"

namespace gapless::privacy {
namespace {

/// Calls `change` with the values in the device's memory, and brings them back.
template <class T, class Change>
void change_on(Device& device, std::vector<T>& values, const Change& change) {
  if (device.is_host()) return change(values.data());
  const Buffer<T> copy(device, values);
  change(copy.data());
  device.download(values.data(), copy.data(), values.size() * sizeof(T));
}

template <class T>
void mix_held(Device& device, const Mixer& mixer, DenseMatrix<T>& cells) {
  change_on(device, cells.values, [&](T* values) { mixer.mix(values); });
}

void mix_held(Device& device, const Mixer& mixer, SparseMatrix& cells) {
  const Mirror<std::int64_t> starts(device, cells.row_starts);
  const Mirror<std::int32_t> indices(device, cells.column_indices);
  change_on(device, cells.values,
            [&](double* values) { mixer.mix(starts.data(), indices.data(), values); });
}

}  // namespace

Mixer::Mixer(Device& device, const MaskKey::Parts& parts, Direction direction)
    : device_(device),
      rows_(parts.vectors.rows),
      mixture_{.columns = parts.key.shares.rows, .count = parts.key.vector_count()} {
  const auto& [key, vectors] = parts;
  std::vector<double> strips(round_up(rows_, steps::strip_rows) * mixture_.count);
  for (std::int64_t row = 0; row < rows_; ++row) {
    for (int vector = 0; vector < mixture_.count; ++vector) {
      strips[mixture_.place_of(row, vector)] = vectors(row, vector);
    }
  }
  std::vector<double> gains(mixture_.columns);
  std::vector<double> weights(key.shares.values.size());
  for (std::int64_t column = 0; column < mixture_.columns; ++column) {
    gains[column] = direction == Direction::mask ? key.gain(column) : 1 / key.gain(column);
    const double factor = direction == Direction::mask ? 1 : -gains[column];
    for (int vector = 0; vector < mixture_.count; ++vector) {
      weights[vector * mixture_.columns + column] = factor * key.shares(column, vector);
    }
  }
  vectors_ = Buffer<double>(device, strips);
  weights_ = Buffer<double>(device, weights);
  gains_ = Buffer<double>(device, gains);
  mixture_.vectors = vectors_.data();
  mixture_.weights = weights_.data();
  mixture_.gains = gains_.data();
}

template <class T>
void Mixer::mix(T* cells) const {
  device_.arrays().for_each(ceil_div(rows_, steps::strip_rows), static_cast<int>(mixture_.columns),
                            steps::MaskStrips<T>{mixture_, cells, rows_}, nullptr);
}

template void Mixer::mix(float*) const;
template void Mixer::mix(double*) const;

void Mixer::mix(const std::int64_t* row_starts, const std::int32_t* indices, double* values) const {
  const int lanes = device_.is_host() ? 1 : 32;
  device_.arrays().for_each(
      rows_, lanes, steps::MaskEntries{mixture_, row_starts, indices, values, lanes}, nullptr);
}

std::string mix(const Context& context, const MaskKey::Parts& parts, Direction direction,
                Matrix& values) {
  report_progress(context, direction == Direction::mask ? "masking" : "unmasking", 0);
  const auto device = open_device(context, 0);
  const Mixer mixer(*device, parts, direction);
  std::visit([&](auto& cells) { mix_held(*device, mixer, cells); }, values);
  return device->name();
}

}  // namespace gapless::privacy
