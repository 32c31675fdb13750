// The vector type of the instruction set that the including file is compiled for. It is the
// compiler's own, in a namespace of that set: library templates would be shared between the sets.
#pragma once

#include "backends/cpu/routines.hpp"

namespace gapless::GAPLESS_INSTRUCTIONS {

#if defined(__AVX512F__)
constexpr int vector_bytes = 64;
#elif defined(__AVX2__)
constexpr int vector_bytes = 32;
#else
constexpr int vector_bytes = 16;
#endif

template <class T>
struct Vectors {
  using Vector [[gnu::vector_size(vector_bytes)]] = T;
  static constexpr int lanes = vector_bytes / sizeof(T);

  static Vector load(const T* from) {
    Vector vector;
    __builtin_memcpy(&vector, from, sizeof vector);
    return vector;
  }

  static void store(T* to, Vector vector) { __builtin_memcpy(to, &vector, sizeof vector); }

  static T total(Vector vector) { return fold<vector_bytes>(vector); }

 private:
  template <int Bytes, class Whole>
  static T fold(Whole whole) {
    if constexpr (Bytes == 2 * sizeof(T)) {
      return whole[0] + whole[1];
    } else {
      using Half [[gnu::vector_size(Bytes / 2)]] = T;
      Half halves[2];
      __builtin_memcpy(halves, &whole, sizeof whole);
      return fold<Bytes / 2>(halves[0] + halves[1]);
    }
  }
};

template <class T>
struct Sparse {
  static const SparseRoutines<T> routines;
};

extern template struct Sparse<float>;
extern template struct Sparse<double>;

void transform_strip(const HartleyStrip& strip);
extern const SampleRoutines sample_routines;
extern const RobustRoutines robust_routines;
extern const BundleRoutines bundle_routines;
extern const PatternRoutines pattern_routines;
extern const GraphRoutines graph_routines;

}  // namespace gapless::GAPLESS_INSTRUCTIONS
