#include "lowrank/completion.hpp"

#include <algorithm>
#include <numeric>

#include "backends/cpu/estimates.hpp"
#include "core/parallel.hpp"
#include "lowrank/layout.hpp"
#include "lowrank/solver.hpp"

namespace gapless {
namespace {

constexpr std::int64_t lines_per_copy = 1 << 14;
constexpr int no_source = -1;

template <class T>
DenseMatrix<double> download(Device& device, Lines<T> lines, int used) {
  DenseMatrix<double> factor{lines.count, used, std::vector<double>(lines.count * used)};
  std::vector<T> host(std::min(lines_per_copy, lines.count) * lines.width);
  for (std::int64_t first = 0; first < lines.count; first += lines_per_copy) {
    const Lines<T> part = lines.slice(first, std::min(lines_per_copy, lines.count - first));
    device.download(host.data(), part.data, part.size() * sizeof(T));
    for (std::int64_t line = 0; line < part.count; ++line) {
      std::copy_n(&host[line * part.width], used, factor.values.data() + (first + line) * used);
    }
  }
  return factor;
}

/// Each place of a line comes from the column of `factor` that `sources` names, or is zero.
template <class T>
void upload(Device& device, const DenseMatrix<double>& factor, const std::vector<int>& sources,
            Lines<T> lines) {
  std::vector<T> host(std::min(lines_per_copy, lines.count) * lines.width);
  for (std::int64_t first = 0; first < lines.count; first += lines_per_copy) {
    const Lines<T> part = lines.slice(first, std::min(lines_per_copy, lines.count - first));
    for (std::int64_t line = 0; line < part.count; ++line) {
      for (int place = 0; place < std::ssize(sources); ++place) {
        if (sources[place] != no_source)
          host[line * part.width + place] = factor(first + line, sources[place]);
      }
    }
    device.upload(part.data, host.data(), part.size() * sizeof(T));
  }
}

std::vector<double> squared_column_sizes(const DenseMatrix<double>& factor, int columns) {
  std::vector<double> sizes(columns);
  for (std::int64_t line = 0; line < factor.rows; ++line) {
    for (int place = 0; place < columns; ++place)
      sizes[place] += factor(line, place) * factor(line, place);
  }
  return sizes;
}

/// The places worth starting from, the strongest first. One that a ridge has all but wiped out
/// would take too long to grow back.
std::vector<int> living_places(const Factors& start, int start_rank, int at_most) {
  std::vector<double> strength = squared_column_sizes(start.left, start_rank);
  std::ranges::transform(strength, squared_column_sizes(start.right, start_rank), strength.begin(),
                         std::multiplies{});
  std::vector<int> order(start_rank);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](int place) { return strength[place]; });
  std::vector<int> places;
  for (const int place : order) {
    if (std::ssize(places) < at_most && strength[place] > 1e-8 * strength[order[0]]) {
      places.emplace_back(place);
    }
  }
  return places;
}

}  // namespace

double Factors::estimate(std::int64_t row, std::int64_t column) const {
  const double* from_row = left.values.data() + row * left.columns;
  return std::inner_product(from_row, from_row + left.columns,
                            right.values.data() + column * right.columns, 0.0);
}

template <class T>
struct Completion<T>::State {
  State(const Context& given_context, Device& given_device)
      : context(given_context), device(given_device) {}

  void hold(DenseMatrix<T> values) {
    DenseCells<T> cells{nullptr, values.rows, values.columns};
    if (device.is_host()) {
      host_values = std::move(values.values);
      cells.values = host_values.data();
    } else {
      device_values = Buffer<T>(device, values.values);
      cells.values = device_values.data();
    }
    solver = std::make_unique<Solver<T>>(context, device, cells);
  }

  void hold(const SparseMatrix& values) {
    solver = std::make_unique<Solver<T>>(context, device, StoredLines<T>(device, values),
                                         values.columns);
  }

  Context context;
  Device& device;
  std::vector<T> host_values;
  Buffer<T> device_values;
  std::unique_ptr<Solver<T>> solver;
};

template <class T>
Completion<T>::Completion(const Context& context, Device& device, DenseMatrix<T> values)
    : state_(std::make_unique<State>(context, device)) {
  if (suits_dense_layout(values.rows, values.columns,
                         known_count(values.values, thread_count(context)))) {
    state_->hold(std::move(values));
  } else {
    state_->hold(to_sparse(values));
  }
}

template <class T>
Completion<T>::Completion(const Context& context, Device& device, const SparseMatrix& values)
    : state_(std::make_unique<State>(context, device)) {
  if (suits_dense_layout(values.rows, values.columns, std::ssize(values.values))) {
    state_->hold(to_dense<T>(values));
  } else {
    state_->hold(values);
  }
}

template <class T>
Completion<T>::Completion(const Context& context, Device& device, const DenseCells<T>& cells)
    : state_(std::make_unique<State>(context, device)) {
  state_->solver = std::make_unique<Solver<T>>(state_->context, device, cells);
}

template <class T>
Completion<T>::~Completion() = default;

template <class T>
bool Completion<T>::is_sparse() const {
  return state_->solver->is_sparse();
}

template <class T>
LowRankFit Completion<T>::fit(const AlsSettings& settings, const Factors* start) {
  Device& device = state_->device;
  FactorPair<T> factors = state_->solver->new_factors(settings);
  AlsOutcome outcome;
  if (start == nullptr) {
    outcome = state_->solver->fit(settings, factors);
  } else {
    const int start_rank = static_cast<int>(start->left.columns) - (settings.offsets ? 2 : 0);
    auto sources = living_places(*start, start_rank, settings.rank);
    const int given_rank = static_cast<int>(sources.size());
    sources.resize(settings.rank, no_source);
    if (settings.offsets) sources.insert(sources.end(), {start_rank, start_rank + 1});
    upload(device, start->left, sources, factors[Side::rows]);
    upload(device, start->right, sources, factors[Side::columns]);
    outcome = state_->solver->fit(settings, factors, given_rank);
  }
  const int used = places_for(settings);
  return {
      {download(device, factors[Side::rows], used), download(device, factors[Side::columns], used)},
      outcome};
}

template <class T>
Factors Completion<T>::fit_rows(const AlsSettings& settings, const DenseMatrix<double>& right) {
  Device& device = state_->device;
  FactorPair<T> factors = state_->solver->new_factors(settings);
  std::vector<int> sources(right.columns);
  std::iota(sources.begin(), sources.end(), 0);
  upload(device, right, sources, factors[Side::columns]);
  state_->solver->fit_rows(settings, factors);
  return {download(device, factors[Side::rows], static_cast<int>(right.columns)), right};
}

template <class T>
void estimate_rows(const Context& context, const Factors& factors, std::int64_t first_row,
                   std::int64_t count, T* estimates) {
  multiply_factors(thread_count(context), factors.left, factors.right, first_row, count, estimates);
}

double fit_operations(std::int64_t rows, std::int64_t columns, std::int64_t known, int rank) {
  constexpr double passes = 40;
  // A sparse pass gathers, and runs at a fraction of the speed of a dense one.
  constexpr double sparse_slowdown = 10;
  const double cells = suits_dense_layout(rows, columns, known)
                           ? static_cast<double>(rows) * columns
                           : sparse_slowdown * known;
  return passes * 4 * cells * std::max(rank, width_unit);
}

template class Completion<float>;
template class Completion<double>;
template void estimate_rows(const Context&, const Factors&, std::int64_t, std::int64_t, float*);
template void estimate_rows(const Context&, const Factors&, std::int64_t, std::int64_t, double*);

}  // namespace gapless
