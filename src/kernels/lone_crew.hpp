#pragma once

namespace gapless::robust {

/// The crew of bordered_norm.hpp on a CPU: one thread.
struct LoneCrew {
  template <class Task>
  static void each(int count, Task task) {
    for (int index = 0; index < count; ++index) task(index);
  }

  template <class Term>
  static double total(int count, Term term) {
    double sum = 0;
    for (int index = 0; index < count; ++index) sum += term(index);
    return sum;
  }

  /// The terms come in fours, which are summed side by side.
  template <class Term>
  static void sums(int count, int terms, Term term, double* sums) {
    for (int index = 0; index < count; ++index) {
      double parts[4] = {};
      for (int first = 0; first < terms; first += 4) {
        for (int part = 0; part < 4; ++part) parts[part] += term(index, first + part);
      }
      sums[index] = (parts[0] + parts[1]) + (parts[2] + parts[3]);
    }
  }
};

}  // namespace gapless::robust
