gapless_test(hashed
  SOURCES lsh_sgd_test.cpp partition_test.cpp schedule_test.cpp
  USES gapless_backends gapless_hashed)
