#pragma once

#include <chrono>
#include <vector>

namespace gapless {

/// How long each of `runs` calls of `work` takes.
template <class Work>
std::vector<double> seconds_of(int runs, Work work) {
  std::vector<double> seconds(runs);
  for (double& taken : seconds) {
    const auto start = std::chrono::steady_clock::now();
    work();
    taken = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  return seconds;
}

}  // namespace gapless
