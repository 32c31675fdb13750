#include "complete/any_solver.hpp"

#include <utility>

#include "classic/solvers.hpp"
#include "complete/parted_solver.hpp"
#include "core/cells.hpp"
#include "hashed/lsh_sgd.hpp"

namespace gapless {
namespace {

template <class T>
class Alternation final : public AnySolver {
 public:
  template <class Values>
  Alternation(const SolverSetup& setup, Values&& values)
      : completion_(setup.context, setup.device, std::forward<Values>(values)) {}

  LowRankFit fit(const AlsSettings& settings, const Factors* start) override {
    return completion_.fit(settings, start);
  }

  Factors fit_rows(const AlsSettings& settings, const DenseMatrix<double>& right) override {
    return completion_.fit_rows(settings, right);
  }

 private:
  Completion<T> completion_;
};

template <class T>
class Classic final : public AnySolver {
 public:
  template <class Values>
  Classic(const SolverSetup& setup, Values&& values)
      : space_(setup.context, setup.device, std::forward<Values>(values)),
        method_(setup.choice.method),
        smoothing_{setup.choice.smoothness, setup.times} {}

  LowRankFit fit(const AlsSettings& settings, const Factors* start) override {
    if (method_ == Method::srmf) return classic::fit_srmf(space_, settings, smoothing_, start);
    if (method_ == Method::nmf) return classic::fit_nmf(space_, settings, start);
    if (method_ == Method::lmafit) return classic::fit_lmafit(space_, settings, start);
    return classic::fit_svt(space_, settings);
  }

  Factors fit_rows(const AlsSettings& settings, const DenseMatrix<double>& right) override {
    return method_ == Method::nmf ? classic::fit_nmf_rows(space_, settings, right)
                                  : classic::fit_srmf_rows(space_, settings, smoothing_, right);
  }

 private:
  classic::Workspace<T> space_;
  Method method_;
  classic::Smoothing smoothing_;
};

/// The engine takes all parts at once, so that a GPU can run them side by side.
class HashedSgd final : public AnySolver {
 public:
  HashedSgd(const SolverSetup& setup, Matrix values, const Split* split)
      : context_(setup.context),
        device_(setup.device),
        batch_(setup.choice.batch),
        split_(split != nullptr
                   ? *split
                   : Split{Side::rows, {1, std::vector<std::int32_t>(row_count(values))}}),
        lines_(lines_as_rows(std::move(values), split_.side)) {}

  LowRankFit fit(const AlsSettings& settings, const Factors* /*start*/) override {
    // The engine's tolerance is on a sum of squares. The default comes to the paper's 1e-7.
    const double tolerance = 10 * settings.tolerance * settings.tolerance;
    LshSgdFit fitted =
        fit_lsh_sgd(context_, device_, lines_, split_.groups,
                    {settings.rank, settings.ridge, batch_, settings.max_sweeps, tolerance});
    std::vector<Factors> parts;
    AlsOutcome outcome{.converged = true};
    for (PartFit& part : fitted.parts) {
      if (split_.side == Side::columns) std::swap(part.factors.left, part.factors.right);
      parts.push_back(std::move(part.factors));
      outcome.sweeps = std::max(outcome.sweeps, part.epochs);
      outcome.converged = outcome.converged && part.converged;
    }
    return {stack(split_, parts), outcome};
  }

  Factors fit_rows(const AlsSettings& settings, const DenseMatrix<double>& right) override {
    const SolverSetup exact{context_, device_, Precision::float32};
    return in_parts(exact, lines_as_rows(lines_, split_.side), split_)->fit_rows(settings, right);
  }

 private:
  Context context_;
  Device& device_;
  int batch_;
  Split split_;
  Matrix lines_;
};

template <class T>
std::unique_ptr<AnySolver> whole_solver(const SolverSetup& setup, Matrix values) {
  const auto open = [&](auto& cells) -> std::unique_ptr<AnySolver> {
    if (setup.choice.method == Method::als) {
      return std::make_unique<Alternation<T>>(setup, std::move(cells));
    }
    return std::make_unique<Classic<T>>(setup, std::move(cells));
  };
  auto* sparse = std::get_if<SparseMatrix>(&values);
  return sparse != nullptr ? open(*sparse) : open(std::get<DenseMatrix<T>>(values));
}

}  // namespace

std::unique_ptr<AnySolver> open_solver(const SolverSetup& setup, Matrix values,
                                       const Split* split) {
  if (setup.choice.method == Method::lsh_sgd) {
    return std::make_unique<HashedSgd>(setup, std::move(values), split);
  }
  if (split != nullptr) return in_parts(setup, std::move(values), *split);
  return setup.precision == Precision::float64 ? whole_solver<double>(setup, std::move(values))
                                               : whole_solver<float>(setup, std::move(values));
}

Factors zero_factors(std::int64_t rows, std::int64_t columns, const AlsSettings& settings) {
  const std::int64_t width = places_for(settings);
  return {{rows, width, std::vector<double>(rows * width)},
          {columns, width, std::vector<double>(columns * width)}};
}

}  // namespace gapless
