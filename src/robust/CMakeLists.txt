gapless_layer(robust
  SOURCES checks.cpp device_dictionary.cpp dictionary.cpp far_outliers.cpp reference_admm.cpp
          spectrum.cpp
  USES gapless_kernels
  PRIVATE gapless_backends fmt::fmt)
