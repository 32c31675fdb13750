#include "federation/line_systems.hpp"

#include <Eigen/Cholesky>
#include <numeric>
#include <vector>

#include "core/cells.hpp"
#include "core/parallel.hpp"

namespace gapless::federation {
namespace {

double solve_line(const double* system, const Unknowns& unknowns, Eigen::MatrixXd& matrix,
                  double* line) {
  const int rank = unknowns.rank;
  std::fill_n(line, unknowns.used, 0.0);
  const double known_cells = system[triangle(rank + 1) - 1];
  if (known_cells == 0) return 0;
  for (int first = 0; first <= rank; ++first) {
    for (int second = first; second <= rank; ++second) matrix(second, first) = *system++;
    matrix(first, first) *= 1 + damping<double>;
    matrix(first, first) += first < rank ? unknowns.ridge : unknowns.offset_ridge;
  }
  const Eigen::Map<const Eigen::VectorXd> target(system, rank + 1);
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> cholesky(matrix);
  Eigen::VectorXd solution = cholesky.solve(target);
  if (cholesky.info() != Eigen::Success) solution.fill(hole<>);
  std::copy_n(solution.data(), rank, line);
  line[offset_place(unknowns)] = solution[rank];
  line[unknowns.constant] = 1;
  return std::inner_product(system, system + rank + 1, solution.data(), 0.0);
}

}  // namespace

double solve_lines(int threads, std::span<const double> systems, const Unknowns& unknowns,
                   double* lines) {
  const std::int64_t size = system_size(unknowns.rank);
  std::vector<double> gains(systems.size() / size);
  const auto solve_range = [&](std::int64_t begin, std::int64_t end) {
    Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(unknowns.rank + 1, unknowns.rank + 1);
    for (std::int64_t line = begin; line < end; ++line) {
      gains[line] =
          solve_line(&systems[line * size], unknowns, matrix, lines + line * unknowns.used);
    }
  };
  parallel_ranges(threads, std::ssize(gains), 1 + (1 << 15) / size, solve_range);
  return std::accumulate(gains.begin(), gains.end(), 0.0);
}

}  // namespace gapless::federation
