#pragma once

#include <variant>

#include "gapless/matrix.hpp"

namespace gapless::service {

/// `std::visit` for a `Matrix` that is known to be dense.
template <class Visit, class Any>
auto visit_dense(const Visit& visit, Any& matrix) {
  if (auto* narrow = std::get_if<DenseMatrix<float>>(&matrix)) return visit(*narrow);
  return visit(std::get<DenseMatrix<double>>(matrix));
}

}  // namespace gapless::service
