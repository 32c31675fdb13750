#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace gapless {

template <class Work>
double seconds_of(Work&& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// How long each of `runs` calls of `work` takes.
template <class Work>
std::vector<double> seconds_of(int runs, Work work) {
  std::vector<double> seconds(runs);
  for (double& taken : seconds) taken = seconds_of(work);
  return seconds;
}

inline double median_seconds(int runs, const std::function<void()>& work) {
  std::vector<double> seconds = seconds_of(runs, std::cref(work));
  std::ranges::sort(seconds);
  return seconds[runs / 2];
}

}  // namespace gapless
