// An outlier such as a wrapped counter would fill the objective, and so end the solver before the
// clean part is found. But how far an entry lies beyond its clean value does not change that
// value. So it is brought nearer for the solver, and the difference is added afterwards.
#pragma once

#include <cstdint>
#include <vector>

#include "gapless/separate.hpp"

namespace gapless {

template <class T>
class FarOutliers {
 public:
  /// `largest` has the largest size in each vector, and `usual` that in the dictionary.
  FarOutliers(const DenseMatrix<T>& vectors, const std::vector<double>& largest, double usual);

  [[nodiscard]] bool are_absent() const { return capped_.empty(); }
  /// The vectors, with no entry beyond its cap.
  [[nodiscard]] DenseMatrix<T> brought_near() const;
  /// Turns their separation into that of the vectors. Returns the columns for which that fails,
  /// since the clean part follows a capped entry.
  std::vector<std::int64_t> put_back(const SeparationOptions& options,
                                     Separation<T>& separation) const;

 private:
  struct Capped {
    std::int64_t column;
    std::int64_t known;
    T cap;
  };

  const DenseMatrix<T>& vectors_;
  std::vector<Capped> capped_;
};

}  // namespace gapless
