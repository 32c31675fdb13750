#include "federation/round.hpp"

#include <cmath>

#include "gapless/error.hpp"
#include "lowrank/balance.hpp"

namespace gapless::federation {
namespace {

std::vector<double> mirrored(const double* upper, int size) {
  std::vector<double> square(size * size);
  for (int first = 0; first < size; ++first) {
    for (int second = first; second < size; ++second) {
      square[first * size + second] = square[second * size + first] = *upper++;
    }
  }
  return square;
}

// The errata make the factor orthogonal with columns of equal length. Under a ridge the lengths
// matter, so they are those that share each singular value equally with the column factor.
std::vector<double> balanced(const DenseMatrix<double>& left, const double* right_gram,
                             const Round& round) {
  const int width = round.rank + 2;
  std::vector<double> left_gram;
  append_gram(left, left_gram);
  const std::vector<double> transform =
      balance_factors(
          {mirrored(left_gram.data(), width), unknowns_of(Side::rows, round.rank, round.ridge)},
          {mirrored(right_gram, width), unknowns_of(Side::columns, round.rank, round.ridge)}, width)
          .left;
  std::vector<double> product(left.values.size());
  for (std::int64_t row = 0; row < left.rows; ++row) {
    double* line = &product[row * width];
    for (int from = 0; from < width; ++from) {
      for (int to = 0; to < width; ++to) line[to] += left(row, from) * transform[from * width + to];
    }
    line[width - 1] = left(row, width - 1);
  }
  return product;
}

}  // namespace

std::vector<double> answer_to(int threads, const Round& round, std::span<const double> sums) {
  const Unknowns unknowns = unknowns_of(Side::rows, round.rank, round.ridge);
  DenseMatrix<double> left{round.rows, unknowns.used,
                           std::vector<double>(round.rows * unknowns.used)};
  solve_lines(threads, sums.first(round.systems_size()), unknowns, left.values.data());
  std::vector<double> answer = balanced(left, &sums[round.systems_size()], round);
  answer.insert(answer.end(), sums.end() - tally_count, sums.end());
  if (!std::ranges::all_of(answer, [](double value) { return std::isfinite(value); })) {
    throw Error(ErrorKind::bad_input, "the sums have no finite solution; try a larger --ridge");
  }
  return answer;
}

void append_gram(const DenseMatrix<double>& factor, std::vector<double>& message) {
  const std::size_t start = message.size();
  message.resize(start + triangle(factor.columns));
  for (std::int64_t line = 0; line < factor.rows; ++line) {
    double* entry = &message[start];
    for (std::int64_t first = 0; first < factor.columns; ++first) {
      for (std::int64_t second = first; second < factor.columns; ++second) {
        *entry++ += factor(line, first) * factor(line, second);
      }
    }
  }
}

}  // namespace gapless::federation
