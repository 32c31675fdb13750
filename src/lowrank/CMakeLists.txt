gapless_layer(lowrank
  SOURCES als.cpp balance.cpp completion.cpp half_step.cpp pace.cpp sgd.cpp solver.cpp toured_sgd.cpp
  USES gapless_comm gapless_shards
  PRIVATE gapless_backends Eigen3::Eigen)
