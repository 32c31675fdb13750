gapless_layer(temporal
  SOURCES
    bands.cpp blend.cpp combination.cpp drift.cpp evidence.cpp extend.cpp fit.cpp folds.cpp
    gaussian.cpp group_fill.cpp groups.cpp habits.cpp memory.cpp simple.cpp spectrum.cpp
    tensor.cpp trees.cpp
  USES gapless_kernels)
target_compile_options(gapless_temporal PRIVATE -fno-math-errno -fno-trapping-math)
