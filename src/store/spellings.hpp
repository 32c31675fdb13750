// How a model file spells its choices. These never change, whatever the command calls them.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "complete/model_parts.hpp"

namespace gapless {

template <class Choice, std::size_t count>
using Spellings = std::array<std::pair<Choice, std::string_view>, count>;

constexpr Spellings<Method, 12> method_spellings{{{Method::interpolate, "interpolate"},
                                                  {Method::als, "als"},
                                                  {Method::seasonal, "seasonal"},
                                                  {Method::tensor, "tensor"},
                                                  {Method::gaussian, "gaussian"},
                                                  {Method::blend, "blend"},
                                                  {Method::sgd, "sgd"},
                                                  {Method::lsh_sgd, "lsh-sgd"},
                                                  {Method::srmf, "srmf"},
                                                  {Method::nmf, "nmf"},
                                                  {Method::lmafit, "lmafit"},
                                                  {Method::svt, "svt"}}};
constexpr Spellings<TimeKind, 3> time_spellings{
    {{TimeKind::none, "none"}, {TimeKind::steps, "steps"}, {TimeKind::clock, "clock"}}};
constexpr Spellings<Precision, 2> precision_spellings{
    {{Precision::float32, "float32"}, {Precision::float64, "float64"}}};
constexpr Spellings<Baseline, 2> baseline_spellings{
    {{Baseline::interpolation, "interpolation"}, {Baseline::column_mean, "column mean"}}};

template <class Choice, std::size_t count>
std::string_view spelled(Choice choice, const Spellings<Choice, count>& spellings) {
  return std::ranges::find(spellings, choice, [](const auto& entry) { return entry.first; })
      ->second;
}

}  // namespace gapless
