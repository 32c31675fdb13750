gapless_layer(advice
  SOURCES advise.cpp converted.cpp cost_model.cpp device_csr.cpp measure.cpp reason.cpp traits.cpp
  USES gapless_kernels
  PRIVATE gapless_backends gapless_matrix_features gapless_report gapless_scale fmt::fmt)
