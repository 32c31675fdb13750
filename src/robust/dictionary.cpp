// The public dictionary: it checks its input, and brings each vector to the device at a size
// near 1.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backends/open_device.hpp"
#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/require.hpp"
#include "robust/checks.hpp"
#include "robust/device_dictionary.hpp"
#include "robust/far_outliers.hpp"

namespace gapless {
namespace {

constexpr double operations_per_cell = 1000;  // Of the dictionary, for a vector's iterations.
constexpr std::int64_t most_batch_cells = std::int64_t{1} << 24;
constexpr std::int64_t rows_per_task = 256;

/// The largest size in each column, having refused what cannot be used.
template <class T>
std::vector<double> largest_in_columns(const DenseMatrix<T>& matrix, std::string_view name,
                                       bool allows_holes) {
  require_input(matrix.rows > 0 && matrix.columns >= 0, fmt::format("{} must have rows", name));
  require_input(std::ssize(matrix.values) == matrix.rows * matrix.columns,
                fmt::format("{} must have a value for each row and column", name));
  std::vector<double> largest(matrix.columns);
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    for (std::int64_t column = 0; column < matrix.columns; ++column) {
      const double size = std::abs(matrix(row, column));
      if (size <= largest[column] || (allows_holes && std::isnan(size))) continue;
      check_cell(size, row, column, name);
      largest[column] = size;
    }
  }
  return largest;
}

/// A power of two, so that dividing by it is exact.
double unit_for(double largest) {
  return largest > 0 ? std::ldexp(1.0, std::max(std::ilogb(largest), -1000)) : 1;
}

/// Columns `first` and on, one after another, each divided by its unit.
template <class T>
std::vector<T> gather(int threads, const DenseMatrix<T>& matrix, std::int64_t first,
                      std::span<const double> units) {
  std::vector<T> columns(matrix.rows * units.size());
  parallel_ranges(threads, matrix.rows, rows_per_task, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = 0; index < std::ssize(units); ++index) {
      const double factor = 1 / units[index];
      for (std::int64_t row = begin; row < end; ++row) {
        columns[index * matrix.rows + row] = static_cast<T>(matrix(row, first + index) * factor);
      }
    }
  });
  return columns;
}

template <class T>
void scatter(int threads, const std::vector<T>& clean, std::int64_t first,
             std::span<const double> units, Separation<T>& separation) {
  const std::int64_t rows = separation.clean.rows;
  parallel_ranges(threads, rows, rows_per_task, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = 0; index < std::ssize(units); ++index) {
      for (std::int64_t row = begin; row < end; ++row) {
        const auto value = static_cast<T>(clean[index * rows + row] * units[index]);
        separation.clean(row, first + index) = value;
        separation.sparse(row, first + index) -= value;
      }
    }
  });
}

}  // namespace

template <class T>
struct Dictionary<T>::State {
  State(const Context& given, std::int64_t length, double operations)
      : context(given), device(open_device(given, operations)), prepared(*device, length) {}

  /// How many vectors go to the device at once. Each takes two vectors' memory.
  [[nodiscard]] std::int64_t batch_size(SeparationSolver solver) const {
    const std::int64_t length = prepared.length();
    const std::int64_t most = ceil_div(most_batch_cells, std::max<std::int64_t>(length, 256));
    const bool is_fast = solver == SeparationSolver::fast;
    const std::int64_t held = is_fast ? prepared.rank() : 3 * prepared.rank() + 3;
    require_room(held + 2);
    if (!is_fast) return 1;
    return context.memory > 0 ? std::min(most, (context.memory / vector_bytes() - held) / 2) : most;
  }

  [[nodiscard]] std::int64_t vector_bytes() const { return prepared.length() * sizeof(T); }

  void require_room(std::int64_t vectors) const {
    if (context.memory == 0 || vectors * vector_bytes() <= context.memory) return;
    throw Error(ErrorKind::bad_option,
                fmt::format("this dictionary needs {} MiB of memory; allow more, or give it fewer "
                            "columns",
                            ceil_div(vectors * vector_bytes(), 1 << 20)));
  }

  /// `units` comes as the largest size in each vector.
  Separation<T> split(const SeparationOptions& options, const DenseMatrix<T>& vectors,
                      std::vector<double> units) {
    // The floor keeps the dictionary within the range of doubles, when seen in a vector's unit.
    for (double& size : units) size = std::max(unit_for(size), unit * 0x1p-400);

    const int threads = thread_count(context);
    const std::int64_t batch = batch_size(options.solver);
    Separation<T> separation{vectors, vectors, {}};
    for (std::int64_t first = 0; first < vectors.columns; first += batch) {
      report_progress(context, "separating", static_cast<double>(first) / vectors.columns);
      const std::int64_t count = std::min(batch, vectors.columns - first);
      const auto own_units = std::span(units).subspan(first, count);
      const Buffer<T> values(*device, gather(threads, vectors, first, own_units));
      const Buffer<T> clean(*device, values.size());
      const std::vector<Optimality> results = prepared.separate(
          context, options,
          {.values = values.data(), .clean = clean.data(), .count = count, .units = own_units});
      separation.optimality.insert(separation.optimality.end(), results.begin(), results.end());
      scatter(threads, clean.download(), first, own_units, separation);
    }
    return separation;
  }

  /// Replaces some columns of `separation`.
  void split_again(const SeparationOptions& options, const DenseMatrix<T>& vectors,
                   const std::vector<std::int64_t>& columns, Separation<T>& separation) {
    DenseMatrix<T> some{vectors.rows, std::ssize(columns)};
    some.values.resize(some.rows * some.columns);
    for (std::int64_t row = 0; row < some.rows; ++row) {
      for (std::int64_t at = 0; at < some.columns; ++at) some(row, at) = vectors(row, columns[at]);
    }
    const Separation<T> again = split(options, some, largest_in_columns(some, {}, true));
    for (std::int64_t at = 0; at < some.columns; ++at) {
      separation.optimality[columns[at]] = again.optimality[at];
      for (std::int64_t row = 0; row < some.rows; ++row) {
        separation.clean(row, columns[at]) = again.clean(row, at);
        separation.sparse(row, columns[at]) = again.sparse(row, at);
      }
    }
  }

  Context context;
  std::unique_ptr<Device> device;
  DeviceDictionary<T> prepared;
  double largest_cell = 0;
  double unit = 1;
};

template <class T>
Dictionary<T>::Dictionary(const Context& context, const DenseMatrix<T>& columns,
                          std::int64_t expected_vectors) {
  check_dictionary_width(columns.columns);
  double largest = 0;
  for (const double size : largest_in_columns(columns, "the dictionary", false)) {
    largest = std::max(largest, size);
  }
  const double cells = static_cast<double>(columns.values.size());
  state_ = std::make_unique<State>(context, columns.rows,
                                   operations_per_cell * cells * expected_vectors);
  state_->largest_cell = largest;
  state_->unit = unit_for(largest);
  state_->require_room(3 * columns.columns);
  const std::vector<double> units(columns.columns, state_->unit);
  const Buffer<T> on_device(*state_->device, gather(thread_count(context), columns, 0, units));
  state_->prepared.prepare(on_device.data(), static_cast<int>(columns.columns), state_->unit);
}

template <class T>
Dictionary<T>::Dictionary(Dictionary&&) noexcept = default;
template <class T>
Dictionary<T>& Dictionary<T>::operator=(Dictionary&&) noexcept = default;
template <class T>
Dictionary<T>::~Dictionary() = default;

template <class T>
std::int64_t Dictionary<T>::length() const {
  return state_->prepared.length();
}

template <class T>
int Dictionary<T>::rank() const {
  return state_->prepared.rank();
}

template <class T>
std::string Dictionary<T>::device() const {
  return state_->device->name();
}

template <class T>
Separation<T> Dictionary<T>::separate(const SeparationOptions& options,
                                      const DenseMatrix<T>& vectors) {
  check_options(options);
  require_input(
      vectors.rows == length(),
      fmt::format("the vectors have {} rows, and the dictionary has {}", vectors.rows, length()));
  const std::vector<double> largest = largest_in_columns(vectors, "the vectors", true);
  const FarOutliers<T> outliers(vectors, largest, state_->largest_cell);
  if (outliers.are_absent()) return state_->split(options, vectors, largest);

  const DenseMatrix<T> near = outliers.brought_near();
  Separation<T> separation = state_->split(options, near, largest_in_columns(near, {}, true));
  const std::vector<std::int64_t> failed = outliers.put_back(options, separation);
  if (!failed.empty()) state_->split_again(options, vectors, failed, separation);
  return separation;
}

template class Dictionary<float>;
template class Dictionary<double>;

}  // namespace gapless
