#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "gapless/context.hpp"
#include "lowrank/factor_pair.hpp"
#include "lowrank/record.hpp"

namespace gapless {

/// Low-rank completion by stochastic gradient descent, on sparse rows in a device's memory. It
/// minimises what `Als` does.
template <class T>
class Sgd {
 public:
  /// For a fit that is spread out, or that may be broken off.
  struct Escort {
    Lines<T> slower;             ///< Lines of the side that has more.
    std::vector<double> record;  ///< To go on from, if any.
    /// As a `Watch`, but it may end the fit, and may take a record.
    std::function<void(AlsOutcome&, const std::function<std::vector<double>()>&)> watch;
  };

  /// The rows must outlive this.
  Sgd(const Context& context, Device& device, const CompressedLines<T>& rows, std::int64_t columns);
  /// On the cells that `kernel` goes through.
  Sgd(const Context& context, Device& device, SgdKernel<T>& kernel, const Survey& survey)
      : context_(context), device_(device), kernel_(&kernel), survey_(survey) {}

  /// The places of `factors` before `given_rank` are set, and the rest start at random.
  AlsOutcome fit(const AlsSettings& settings, FactorPair<T>& factors, int given_rank,
                 const Escort& escort = {});

 private:
  const Context& context_;
  Device& device_;
  std::unique_ptr<SgdKernel<T>> own_kernel_;
  SgdKernel<T>* kernel_;
  Survey survey_;
};

}  // namespace gapless
