// Constrained robust PCA: vectors split into what a dictionary explains and a sparse rest.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"

namespace gapless {

constexpr int most_dictionary_columns = 64;

enum class SeparationSolver {
  fast,
  reference,  ///< Shrinks the singular values of the whole matrix in each iteration. For checks.
};

/// With M the dictionary, a vector x is split into the m and e that minimise
/// |[M | m]|_* + alpha * |e|_1, where x = m + e wherever x is known.
struct SeparationOptions {
  /// By default 1.25 / sqrt(the vector's known entries). A larger one leaves less to e.
  std::optional<double> alpha;
  /// The penalty of ADMM, which sets its pace but not its end. By default it follows the data.
  std::optional<double> rho;
  /// The relative duality gap at which to stop: by default 1e-5 for floats and 1e-9 for doubles.
  /// With 0, every iteration is taken.
  std::optional<double> tolerance;
  int max_iterations = 5000;
  SeparationSolver solver = SeparationSolver::fast;
};

/// How well one vector was split. The optimum lies between the bound and the objective.
struct Optimality {
  double objective = 0;
  double lower_bound = 0;
  int iterations = 0;
  bool converged = false;  ///< Whether the gap between the two is within the tolerance.
};

/// Each column, and each entry of `optimality`, belongs to one vector.
template <class T>
struct Separation {
  DenseMatrix<T> clean;   ///< m, with the vector's holes filled.
  DenseMatrix<T> sparse;  ///< e, with the vector's holes left.
  std::vector<Optimality> optimality;
};

/// A dictionary, prepared on a device for any number of batches. `T` is float or double. One
/// thread uses it at a time.
template <class T>
class Dictionary {
 public:
  /// The columns may be repeated or zero, but have no holes. The context is kept. Where it leaves
  /// the device open, that is chosen for `expected_vectors` in all.
  Dictionary(const Context& context, const DenseMatrix<T>& columns,
             std::int64_t expected_vectors = 1);
  Dictionary(Dictionary&&) noexcept;
  Dictionary& operator=(Dictionary&&) noexcept;
  ~Dictionary();

  [[nodiscard]] std::int64_t length() const;
  [[nodiscard]] int rank() const;
  [[nodiscard]] std::string device() const;

  /// Splits each column of `vectors` on its own. NaN marks a hole.
  Separation<T> separate(const SeparationOptions& options, const DenseMatrix<T>& vectors);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

extern template class Dictionary<float>;
extern template class Dictionary<double>;

}  // namespace gapless
