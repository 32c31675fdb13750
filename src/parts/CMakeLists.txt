gapless_layer(parts
  SOURCES clusters.cpp partition.cpp projection.cpp quality.cpp unit_cells.cpp
  USES gapless_kernels)
target_compile_options(gapless_parts PRIVATE -fopenmp-simd -fno-math-errno)
