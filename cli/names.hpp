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

inline auto names(Effort /*kind*/) {
  return in_words(Effort::fast, Effort::normal);
}

inline auto names(Precision /*kind*/) {
  return in_words(Precision::float32, Precision::float64);
}

inline auto names(SolverStep /*kind*/) {
  return in_words(SolverStep::automatic, SolverStep::exact, SolverStep::iterative);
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

inline auto names(Operator /*kind*/) {
  return in_words(Operator::sum, Operator::min, Operator::max, Operator::mean, Operator::count);
}

template <class Choice>
constexpr std::string_view name_of(Choice choice) {
  for (const Named<Choice>& named : names(choice)) {
    if (named.choice == choice) return named.name;
  }
  return {};
}

}  // namespace gapless::cli
