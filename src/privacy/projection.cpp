#include "privacy/projection.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

#include "privacy/key.hpp"

namespace gapless::privacy {

Recovery recover_column(const PublicVectors& vectors, std::span<const std::int64_t> rows,
                        std::span<const double> masked) {
  const Eigen::Index count = std::ssize(rows);
  Eigen::MatrixXd seen(count, vectors.columns);
  for (Eigen::Index cell = 0; cell < count; ++cell) {
    seen.row(cell) = Eigen::Map<const Eigen::RowVectorXd>(&vectors(rows[cell], 0), vectors.columns);
  }
  const Eigen::Map<const Eigen::VectorXd> upload(masked.data(), count);
  // Centred, so that the column's own level is not taken for a part of the mask.
  const Eigen::MatrixXd centred = seen.rowwise() - seen.colwise().mean();
  const Eigen::VectorXd varying = upload.array() - upload.mean();
  Eigen::MatrixXd normal = centred.transpose() * centred;
  normal.diagonal().array() += 1e-10 * static_cast<double>(count);  // Vectors may be dependent.
  const Eigen::VectorXd shares = normal.llt().solve(centred.transpose() * varying);

  const double own_weight = std::clamp(1 - shares.sum(), least_own_weight, most_own_weight);
  const Eigen::VectorXd values = (upload - seen * shares) / own_weight;
  return {{values.begin(), values.end()}, own_weight};
}

}  // namespace gapless::privacy
