#pragma once

#include <memory>

#include "gapless/context.hpp"
#include "lowrank/factor_pair.hpp"

namespace gapless {

/// Low-rank completion by stochastic gradient descent, on sparse rows in a device's memory. It
/// minimises what `Als` does.
template <class T>
class Sgd {
 public:
  /// The rows must outlive this.
  Sgd(const Context& context, Device& device, const CompressedLines<T>& rows, std::int64_t columns);

  /// The places of `factors` before `given_rank` are set, and the rest start at random.
  AlsOutcome fit(const AlsSettings& settings, FactorPair<T>& factors, int given_rank);

 private:
  const Context& context_;
  Device& device_;
  std::unique_ptr<SgdKernel<T>> kernel_;
  Survey survey_;
};

}  // namespace gapless
