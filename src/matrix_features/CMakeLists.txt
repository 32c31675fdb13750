gapless_layer(matrix_features
  SOURCES
    cache_model.cpp check_pattern.cpp device_features.cpp list_summary.cpp matrix_features.cpp
    pyramids.cpp scalar_sheet.cpp storage_shape.cpp
  USES gapless_backends
  PRIVATE gapless_scale)
target_compile_options(gapless_matrix_features PRIVATE -fopenmp-simd)
