#include "classic/start.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gapless::classic {
namespace {

constexpr std::uint64_t start_stream = 0x636c'6173'7369'63;

double squared_size(const DenseMatrix<double>& factor, int place) {
  double sum = 0;
  for (std::int64_t line = 0; line < factor.rows; ++line) sum += std::pow(factor(line, place), 2);
  return sum;
}

/// At most `settings.rank` of them, without those that have all but died.
std::vector<int> strongest_places(const Factors& start, const AlsSettings& settings) {
  std::vector<int> places(start.left.columns - (settings.offsets ? 2 : 0));
  std::iota(places.begin(), places.end(), 0);
  std::vector<double> strengths(places.size());
  for (const int place : places) {
    strengths[place] = squared_size(start.left, place) * squared_size(start.right, place);
  }
  std::ranges::stable_sort(places, std::greater{}, [&](int place) { return strengths[place]; });
  const double least = places.empty() ? 0 : 1e-10 * strengths[places.front()];
  std::erase_if(places, [&](int place) { return strengths[place] <= least; });
  places.resize(std::min<std::size_t>(places.size(), settings.rank));
  return places;
}

/// Takes `places` and the offsets from `old`, if given.
DenseMatrix<double> factor_from(std::int64_t lines, const Unknowns& unknowns,
                                const DenseMatrix<double>* old, const std::vector<int>& places) {
  DenseMatrix<double> factor{lines, unknowns.used, std::vector<double>(lines * unknowns.used)};
  for (std::int64_t line = 0; line < lines; ++line) {
    for (int place = 0; place < std::ssize(places); ++place) {
      factor(line, place) = (*old)(line, places[place]);
    }
    for (int place = unknowns.rank; old != nullptr && place < unknowns.used; ++place) {
      factor(line, place) = (*old)(line, old->columns - unknowns.used + place);
    }
    if (unknowns.constant >= 0) factor(line, unknowns.constant) = 1;
  }
  return factor;
}

}  // namespace

Unknowns unknowns_of(const AlsSettings& settings, Side side) {
  if (!settings.offsets) return {settings.rank, settings.rank, -1, settings.ridge, 0};
  return {settings.rank, settings.rank + 2, settings.rank + (side == Side::rows ? 1 : 0),
          settings.ridge, settings.offset_ridge};
}

template <class T>
BlockPair<T> starting_factors(const Workspace<T>& space, const AlsSettings& settings,
                              const Factors* start, Signs signs) {
  const auto places = start != nullptr ? strongest_places(*start, settings) : std::vector<int>();
  const auto factor = [&](Side side, DenseMatrix<double> Factors::* old) {
    return space.upload(factor_from(space.lines(side), unknowns_of(settings, side),
                                    start != nullptr ? &(start->*old) : nullptr, places));
  };
  BlockPair<T> factors{factor(Side::rows, &Factors::left), factor(Side::columns, &Factors::right)};
  if (std::ssize(places) == settings.rank) return factors;
  const Survey& survey = space.survey();
  const double amplitude = std::pow(survey.squares / (survey.known * settings.rank), 0.25);
  space.device().template low_rank<T>().set_noise(
      factors.right, {Random(space.context().seed, start_stream), static_cast<int>(places.size()),
                      settings.rank, signs == Signs::positive ? amplitude : 0, amplitude});
  return factors;
}

template <class T>
BlockPair<T> holding_right(const Workspace<T>& space, const AlsSettings& settings,
                           const DenseMatrix<double>& right) {
  const Unknowns unknowns = unknowns_of(settings, Side::rows);
  return {space.upload(factor_from(space.lines(Side::rows), unknowns, nullptr, {})),
          space.upload(right)};
}

template BlockPair<float> starting_factors(const Workspace<float>&, const AlsSettings&,
                                           const Factors*, Signs);
template BlockPair<double> starting_factors(const Workspace<double>&, const AlsSettings&,
                                            const Factors*, Signs);
template BlockPair<float> holding_right(const Workspace<float>&, const AlsSettings&,
                                        const DenseMatrix<double>&);
template BlockPair<double> holding_right(const Workspace<double>&, const AlsSettings&,
                                         const DenseMatrix<double>&);

}  // namespace gapless::classic
