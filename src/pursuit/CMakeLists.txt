gapless_layer(pursuit
  SOURCES pursue.cpp solver.cpp subspace.cpp
  USES gapless_kernels
  PRIVATE gapless_backends gapless_scale gapless_survey Eigen3::Eigen)
