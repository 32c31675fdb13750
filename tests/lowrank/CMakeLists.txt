gapless_test(lowrank
  SOURCES completion_test.cpp sgd_test.cpp
  USES gapless_backends gapless_lowrank)
