// What the command line and the JSON output call each choice.
#pragma once

#include <array>
#include <string_view>

#include "gapless/feature_files.hpp"
#include "gapless/files.hpp"
#include "gapless/fill.hpp"
#include "gapless/generate.hpp"
#include "gapless/mapping_files.hpp"
#include "gapless/separate.hpp"
#include "gapless/words.hpp"

namespace gapless::cli {

template <class Choice>
struct Named {
  std::string_view name;
  Choice choice;
};

template <class... Choice>
auto in_words(Choice... choices) {
  return std::array{Named<Choice>{words::name(choices), choices}...};
}

inline auto names(Method /*kind*/) {
  return in_words(Method::automatic, Method::interpolate, Method::als, Method::seasonal,
                  Method::tensor, Method::gaussian, Method::blend, Method::sgd, Method::lsh_sgd,
                  Method::srmf, Method::nmf, Method::lmafit, Method::svt);
}

inline auto names(Partition /*kind*/) {
  return in_words(Partition::hash, Partition::even, Partition::kmeans, Partition::mixture,
                  Partition::random);
}

constexpr auto names(Effort /*kind*/) {
  return std::to_array<Named<Effort>>({{"fast", Effort::fast}, {"normal", Effort::normal}});
}

constexpr auto names(Precision /*kind*/) {
  return std::to_array<Named<Precision>>(
      {{"float32", Precision::float32}, {"float64", Precision::float64}});
}

constexpr auto names(SolverStep /*kind*/) {
  return std::to_array<Named<SolverStep>>({{"auto", SolverStep::automatic},
                                           {"exact", SolverStep::exact},
                                           {"iterative", SolverStep::iterative}});
}

constexpr auto names(Duplicates /*kind*/) {
  return std::to_array<Named<Duplicates>>(
      {{"mean", Duplicates::mean}, {"sum", Duplicates::sum}, {"last", Duplicates::last}});
}

constexpr auto names(Example /*kind*/) {
  return std::to_array<Named<Example>>({{"traffic", Example::traffic},
                                        {"lowrank", Example::low_rank},
                                        {"ratings", Example::ratings},
                                        {"counters", Example::counters}});
}

constexpr auto names(DateOrder /*kind*/) {
  return std::to_array<Named<DateOrder>>({{"dmy", DateOrder::day_month_year},
                                          {"mdy", DateOrder::month_day_year},
                                          {"ymd", DateOrder::year_month_day}});
}

constexpr auto names(SeparationSolver /*kind*/) {
  return std::to_array<Named<SeparationSolver>>(
      {{"fast", SeparationSolver::fast}, {"reference", SeparationSolver::reference}});
}

inline auto names(Structure /*kind*/) {
  return in_words(Structure::matrix, Structure::graph, Structure::tensor);
}

constexpr auto names(MapPrecision /*kind*/) {
  return std::to_array<Named<MapPrecision>>({{"auto", MapPrecision::automatic},
                                             {"float32", MapPrecision::float32},
                                             {"float64", MapPrecision::float64},
                                             {"int64", MapPrecision::int64}});
}

constexpr auto names(Operator /*kind*/) {
  std::array<Named<Operator>, operator_names.size()> all{};
  for (std::size_t at = 0; at < all.size(); ++at)
    all[at] = {operator_names[at], static_cast<Operator>(at)};
  return all;
}

template <class Choice>
constexpr std::string_view name_of(Choice choice) {
  for (const Named<Choice>& named : names(choice)) {
    if (named.choice == choice) return named.name;
  }
  return {};
}

}  // namespace gapless::cli
