gapless_layer(pursuit
  SOURCES pursue.cpp solver.cpp subspace.cpp
  USES gapless_kernels
  PRIVATE gapless_backends gapless_scale gapless_survey gapless_temporal Eigen3::Eigen)
