gapless_test(kernels
  SOURCES array_kernels_test.cpp factor_kernels_test.cpp shard_kernels_test.cpp
    sparse_kernels_test.cpp
  USES gapless_backends gapless_lowrank Eigen3::Eigen)
