#include <cmath>
#include <utility>

#include "backends/reference/reference.hpp"
#include "gapless/error.hpp"
#include "robust/problems.hpp"
#include "support/back_ends.hpp"
#include "support/matrices.hpp"

namespace gapless::testing {
namespace {

constexpr auto reference_solver = SeparationSolver::reference;

Problem<double> fixture() {
  return {64, fixture_columns("M.csv"), fixture_columns("x.csv")};
}

/// The optima were found by two other solvers, and checked on the dual problem.
void expect_fixture_optima(Device& device) {
  const Problem<double> problem = fixture();
  const Problem<float> floats{64,
                              {problem.columns.begin(), problem.columns.end()},
                              {problem.vectors.begin(), problem.vectors.end()}};
  for (const auto solver : {SeparationSolver::fast, reference_solver}) {
    for (const auto& [alpha, optimum] : {std::pair{0.125, 13.56248937888652},
                                         {0.0625, 12.97939855487382},
                                         {0.25, 14.011349701744692},
                                         {1, 14.147118747651874}}) {
      SCOPED_TRACE(alpha);
      const Optimality found =
          solve(device, problem, {.alpha = alpha, .solver = solver}).optimality[0];
      EXPECT_TRUE(found.converged);
      EXPECT_NEAR(found.objective, optimum, 2e-8);
      EXPECT_LE(found.lower_bound, optimum + 1e-12);
      EXPECT_NEAR(solve(device, floats, {.alpha = alpha, .solver = solver}).optimality[0].objective,
                  optimum, 1.1e-5 * optimum);
    }
    const auto clean = solve(device, problem, {.alpha = 0.125, .solver = solver}).clean;
    EXPECT_LT(relative_error(clean, fixture_columns("m_opt.csv")), 1e-6);
  }
}

template <class T>
void expect_as_reference(Device& device, const Problem<T>& problem) {
  SCOPED_TRACE(std::to_string(problem.length) + " x " + std::to_string(problem.width()));
  const double precision = sizeof(T) == sizeof(float) ? 2e-5 : 1e-10;
  // With rho fixed, rounding cannot lead two back ends along different paths.
  const SeparationOptions few{.rho = 2, .tolerance = 0, .max_iterations = 6};
  const Solution<T> expected = solve(*open_reference_device(), problem, few);
  const Solution<T> found = solve(device, problem, few);
  EXPECT_LT(relative_error(found.clean, expected.clean), precision);
  for (std::int64_t index = 0; index < problem.count(); ++index) {
    const Optimality& wanted = expected.optimality[index];
    EXPECT_EQ(found.optimality[index].iterations, 6);
    EXPECT_NEAR(found.optimality[index].objective, wanted.objective, precision * wanted.objective);
    EXPECT_NEAR(found.optimality[index].lower_bound, wanted.lower_bound,
                precision * wanted.objective);
  }
  for (const Optimality& optimality : solve(device, problem).optimality) {
    EXPECT_TRUE(optimality.converged);
  }
}

class Separating : public OnBackEnd {};
INSTANTIATE_TEST_SUITE_P(BackEnds, Separating, all_back_ends(), back_end_name);

TEST(ReferenceBackEnd, FindsTheKnownOptima) {
  expect_fixture_optima(*open_reference_device());
}

TEST_P(Separating, FindsTheKnownOptima) {
  expect_fixture_optima(device());
}

TEST_P(Separating, AgreesWithTheReferenceBackEnd) {
  struct Shape {
    int length, width, count;
    double holes;
  };
  for (const Shape& shape : {Shape{1, 1, 2, 0},
                             {5, 9, 1, 0},
                             {77, 0, 2, 0.1},
                             {30, 3, 140, 0.2},
                             {4096, 15, 2, 0},
                             {1001, 17, 3, 0.3},
                             {1300, 64, 1, 0.1},
                             {20003, 6, 3, 0.5}}) {
    expect_as_reference(device(),
                        planted<float>(shape.length, shape.width, shape.count, shape.holes));
    expect_as_reference(device(),
                        planted<double>(shape.length, shape.width, shape.count, shape.holes));
  }
}

TEST_P(Separating, BothSolversFillHolesAlike) {
  const auto problem = planted<double>(300, 5, 2, 0.3);
  const auto fast = solve(device(), problem);
  const auto slow = solve(device(), problem, {.solver = reference_solver});
  EXPECT_LT(relative_error(fast.clean, slow.clean), 1e-4);
  for (int index = 0; index < 2; ++index) {
    const double optimum = slow.optimality[index].objective;
    EXPECT_NEAR(fast.optimality[index].objective, optimum, 2e-9 * optimum);
    for (int iterations = 1; iterations < 10; ++iterations) {
      const auto early = solve(device(), problem, {.max_iterations = iterations}).optimality[index];
      EXPECT_LE(early.lower_bound, optimum);
      EXPECT_GE(early.objective, optimum * (1 - 1e-9));
    }
  }
}

TEST_P(Separating, TakesRepeatedAndZeroColumns) {
  // Two copies of a column weigh as much as one that is sqrt(2) times as long.
  auto repeated = planted<double>(500, 4, 1);
  auto lengthened = repeated;
  for (double& value : lengthened.columns) value *= std::sqrt(2.0);
  const auto once = repeated.columns;
  repeated.columns.resize(once.size() + 500);
  repeated.columns.insert(repeated.columns.end(), once.begin(), once.end());
  const auto found = solve(device(), repeated);
  EXPECT_EQ(found.rank, 4);
  EXPECT_LT(relative_error(found.clean, solve(device(), lengthened).clean), 1e-9);

  std::ranges::fill(repeated.columns, 0);
  const auto alone = solve(device(), repeated);
  EXPECT_EQ(alone.rank, 0);
  EXPECT_TRUE(alone.optimality[0].converged);
}

TEST_P(Separating, ResolvesSingularValuesThatAGramMatrixLoses) {
  // Two Hadamard matrices, with singular values from 1 down to 2^-42 between them.
  const auto sign = [](unsigned row, unsigned column) { return std::popcount(row & column) % 2; };
  Problem<double> problem{256, std::vector<double>(256 * 4), std::vector<double>(256)};
  double norm = 0;
  for (int place = 0; place < 4; ++place) {
    const double singular_value = std::ldexp(1.0, -14 * place);
    norm += singular_value;
    for (int cell = 0; cell < 256 * 4; ++cell) {
      const bool is_negative = sign(cell % 256, 37 * place) != sign(cell / 256, place);
      problem.columns[cell] += (is_negative ? -singular_value : singular_value) / 32;
    }
  }
  const auto found = solve(device(), problem);
  EXPECT_EQ(found.rank, 4);
  EXPECT_NEAR(found.optimality[0].objective, norm, 1e-14);
  EXPECT_EQ(found.clean, problem.vectors);
}

TEST_P(Separating, AGuessChangesTheWayButNotTheEnd) {
  const auto problem = planted<float>(2000, 8, 1, 0.6);
  const auto cold = solve(device(), problem);
  const auto warm = solve(device(), problem, {}, cold.clean);
  EXPECT_NEAR(warm.optimality[0].objective, cold.optimality[0].objective,
              1e-5 * cold.optimality[0].objective);
  EXPECT_LT(warm.optimality[0].iterations, cold.optimality[0].iterations);
}

TEST_P(Separating, GivesTheSameBytesInEachRun) {
  const auto problem = planted<float>(2500, 18, 2, 0.1);
  const SeparationOptions few{.max_iterations = 9};
  EXPECT_EQ(solve(device(), problem, few).clean, solve(device(), problem, few).clean);
}

TEST_P(Separating, EndsWhereTheSlackOrTheCleanPartIsPinned) {
  // With few known entries, far larger than the dictionary, the problem is nearly a linear program.
  auto problem = planted<float>(60, 3, 200, 0.7);
  for (float& value : problem.vectors) value *= 1000;
  for (const Optimality& found : solve(device(), problem, {.alpha = 0.4}).optimality) {
    EXPECT_TRUE(found.converged);
  }
}

TEST(SeparatingOnCpu, GivesTheSameBytesAtAnyThreadCount) {
  const auto problem = planted<float>(21000, 7, 6, 0.1);
  const auto alone = solve(*open_cpu_device(1, chosen_instructions()), problem);
  for (const int threads : {2, 5}) {
    EXPECT_EQ(solve(*open_cpu_device(threads, chosen_instructions()), problem).clean, alone.clean);
  }
}

template <class T>
void expect_any_scale(T scale) {
  auto problem = planted<T>(400, 6, 2, 0.1);
  const auto separate = [&] {
    return Dictionary<T>({}, as_matrix(problem.columns, 400))
        .separate({}, as_matrix(problem.vectors, 400));
  };
  const Separation<T> plain = separate();
  for (T& value : problem.columns) value *= scale;
  for (T& value : problem.vectors) value *= scale;
  Separation<T> scaled = separate();
  for (T& value : scaled.clean.values) value /= scale;
  EXPECT_LT(relative_error(scaled.clean.values, plain.clean.values), 1e-4);
  EXPECT_NEAR(scaled.optimality[1].objective / scale / plain.optimality[1].objective, 1, 1e-5);

  problem.columns = planted<T>(400, 6, 2).columns;
  EXPECT_TRUE(separate().optimality[0].converged) << "with vectors far from the dictionary's size";
}

TEST(Dictionary, TakesDataOfAnyScale) {
  for (const float scale : {1e-30F, 255.0F, 1e30F}) expect_any_scale(scale);
  for (const double scale : {1e-250, 1e250}) expect_any_scale(scale);
}

TEST(Dictionary, GivesExactZerosAndLeavesHolesInTheSparsePart) {
  const Problem<double> problem = fixture();
  auto vectors = problem.vectors;
  vectors.resize(128, hole<>);
  Dictionary<double> dictionary({}, as_matrix(problem.columns, 64));
  const auto found = dictionary.separate({.alpha = 0.25}, as_matrix(vectors, 64));
  std::vector<int> corrupted;
  for (int row = 0; row < 64; ++row) {
    if (found.sparse(row, 0) != 0) corrupted.push_back(row);
    EXPECT_TRUE(std::isnan(found.sparse(row, 1)));
    EXPECT_EQ(found.clean(row, 1), 0);
  }
  EXPECT_EQ(corrupted, (std::vector{0, 15, 20, 30, 40, 41}));
}

TEST(Dictionary, KeepsToAMemoryCapAndRefusesWhatCannotWork) {
  const auto problem = planted<float>(1000, 4, 9);
  const auto columns = as_matrix(problem.columns, 1000);
  const auto vectors = as_matrix(problem.vectors, 1000);
  Dictionary<float> dictionary({}, columns);
  EXPECT_EQ(Dictionary<float>({.memory = 50'000}, columns).separate({}, vectors).clean.values,
            dictionary.separate({}, vectors).clean.values);
  EXPECT_THROW(Dictionary<float>({.memory = 10'000}, columns), Error);
  EXPECT_THROW(Dictionary<float>({}, normal_matrix<float>(100, 65, 1)), Error);
  EXPECT_THROW(Dictionary<float>({}, with_holes<float>(normal_matrix(100, 3, 1), 0.9)), Error);
  EXPECT_THROW(dictionary.separate({}, normal_matrix<float>(999, 1, 1)), Error);
  EXPECT_THROW(dictionary.separate({.alpha = -1}, vectors), Error);
  EXPECT_THROW(
      Dictionary<float>({.should_stop = [] { return true; }}, columns).separate({}, vectors),
      Error);
}

}  // namespace
}  // namespace gapless::testing
