#include <fmt/core.h>

#include <algorithm>

#include "features_outcome.hpp"
#include "gapless/words.hpp"

namespace gapless::cli {
namespace {

struct StatisticsTable {
  std::vector<std::string> lists;
  std::vector<std::string> statistics;
  bool has_list_first = true;  ///< As in "row_avg", and not "avg_nnz_per_slice".
};

/// Takes its features out of `scalars`. Empty unless all are there, and exact.
std::string take_statistics(const StatisticsTable& table, std::vector<Feature>& scalars) {
  std::vector<Feature> rest = scalars;
  const std::size_t width = table.lists.back().size();
  std::string titles(width, ' ');
  for (const std::string& statistic : table.statistics) titles += fmt::format(" {:>9}", statistic);
  std::string text = "\n" + line("", titles);
  for (const std::string& list : table.lists) {
    std::string row = fmt::format("{:<{}}", list, width);
    for (const std::string& statistic : table.statistics) {
      const std::string name = table.has_list_first ? fmt::format("{}_{}", list, statistic)
                                                    : fmt::format("{}_{}", statistic, list);
      const auto found = std::ranges::find(rest, name, &Feature::name);
      if (found == rest.end() || found->exactness != Exactness::exact) return {};
      row += fmt::format(" {:>9}", words::figure(found->value));
      rest.erase(found);
    }
    text += line("", row);
  }
  scalars = std::move(rest);
  return text;
}

}  // namespace

std::string scalar_lines(std::vector<Feature> scalars) {
  std::string tables =
      take_statistics({{"row", "drow", "xrow"},
                       {"avg", "median", "min", "max", "std", "cv", "delta_min", "delta_max"}},
                      scalars);
  tables += take_statistics({{"nnz_per_slice", "nnz_per_fiber", "fibers_per_slice"},
                             {"avg", "min", "max", "adj", "dev", "cv"},
                             false},
                            scalars);
  const auto inexact = std::ranges::stable_partition(
      scalars, [](const Feature& feature) { return feature.exactness == Exactness::exact; });
  const auto cell = [](const Feature& feature) {
    const std::string figure = words::figure(feature.value);
    return fmt::format("{} {:>{}}", feature.name, figure,
                       std::max<std::int64_t>(0, 32 - std::ssize(feature.name)));
  };
  std::string text;
  const std::ptrdiff_t exact = inexact.begin() - scalars.begin();
  const std::ptrdiff_t lines = exact > 4 ? (exact + 1) / 2 : exact;
  for (std::ptrdiff_t at = 0; at < lines; ++at) {
    const std::string second = at + lines < exact ? "     " + cell(scalars[at + lines]) : "";
    text += line(text.empty() ? "Features" : "", cell(scalars[at]) + second);
  }
  for (const Feature& feature : inexact) {
    text += line(text.empty() ? "Features" : "",
                 cell(feature) + "  (" + words::caveat(feature.exactness, feature.error) + ")");
  }
  return text + tables;
}

}  // namespace gapless::cli
