// The features of a tensor from its dense array, with every empty fiber and slice written out.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "gapless/tensor_features.hpp"

namespace gapless::testing {

using NamedValues = std::map<std::string, double>;
using PlainFamilies = std::vector<std::vector<double>>;

inline double quotient(double above, double below) {
  return below == 0 ? 0 : above / below;
}

/// Adds the statistics of the pooled list, and if there is a `kind`, its counts.
inline void describe(const PlainFamilies& families, const std::string& list,
                     const std::string& kind, NamedValues& features) {
  std::vector<double> all;
  double jumps = 0;
  double smallest = 1e300;
  for (const std::vector<double>& family : families) {
    all.insert(all.end(), family.begin(), family.end());
    for (std::size_t at = 1; at < family.size(); ++at)
      jumps += std::abs(family[at] - family[at - 1]);
    smallest = std::min<double>(smallest, family.size());
  }
  const double mean = quotient(std::accumulate(all.begin(), all.end(), 0.0), all.size());
  long double squares = 0;
  for (const double count : all) squares += (count - mean) * (count - mean);
  features["avg_" + list] = mean;
  features["max_" + list] = all.empty() ? 0 : std::ranges::max(all);
  features["min_" + list] = all.empty() ? 0 : std::ranges::min(all);
  features["adj_" + list] = quotient(jumps, all.size() - families.size());
  features["dev_" + list] = features["max_" + list] - features["min_" + list];
  features["cv_" + list] = quotient(std::sqrt(quotient(squares, all.size())), mean);
  if (kind.empty()) return;
  features[kind + "_count"] = all.size();
  features[kind + "_ratio"] = all.size() / smallest;
  features["nonempty_" + kind + "_count"] = all.size() - std::ranges::count(all, 0);
}

inline NamedValues plain_features(const SparseTensor& tensor) {
  const int modes = std::ssize(tensor.sizes);
  const std::size_t entries = tensor.indices[0].size();
  // The number of an entry among what is left without two modes, and the count of those.
  const auto number_of = [&](std::size_t entry, int one, int other) {
    std::int64_t number = 0;
    for (int mode = 0; mode < modes; ++mode) {
      if (mode == one || mode == other) continue;
      number = entry < entries ? number * tensor.sizes[mode] + tensor.indices[mode][entry]
                               : (number + 1) * tensor.sizes[mode] - 1;
    }
    return entry < entries ? number : number + 1;
  };
  std::vector<double> dense(number_of(entries, -1, -1));
  for (std::size_t entry = 0; entry < entries; ++entry) {
    dense[number_of(entry, -1, -1)] += tensor.values.empty() ? 1 : tensor.values[entry];
  }
  std::vector<std::size_t> nonzeros;
  for (std::size_t entry = 0; entry < entries; ++entry) {
    if (std::exchange(dense[number_of(entry, -1, -1)], 0) != 0) nonzeros.push_back(entry);
  }

  PlainFamilies fibers, slices, lines;
  for (int one = 0; one < modes; ++one) {
    for (int other = one; other < modes; ++other) {
      std::vector<double> counts(number_of(entries, one, other));
      for (const std::size_t entry : nonzeros) ++counts[number_of(entry, one, other)];
      (one == other ? fibers : slices).push_back(counts);
      if (one == other) continue;
      lines.emplace_back(counts.size());
      for (const int along : {one, other}) {
        std::vector<bool> is_seen(number_of(entries, along, along));
        for (const std::size_t entry : nonzeros) {
          lines.back()[number_of(entry, one, other)] += !is_seen[number_of(entry, along, along)];
          is_seen[number_of(entry, along, along)] = true;
        }
      }
    }
  }
  NamedValues features{{"nnz", nonzeros.size()},
                       {"density", quotient(nonzeros.size(), dense.size())}};
  describe(fibers, "nnz_per_fiber", "fiber", features);
  describe(slices, "nnz_per_slice", "slice", features);
  describe(lines, "fibers_per_slice", "", features);
  return features;
}

}  // namespace gapless::testing
