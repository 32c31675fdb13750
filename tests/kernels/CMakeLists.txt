gapless_test(kernels
  SOURCES factor_kernels_test.cpp shard_kernels_test.cpp
  USES gapless_backends gapless_lowrank Eigen3::Eigen)
