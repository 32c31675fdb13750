gapless_layer(classic
  SOURCES
    constraints.cpp lmafit.cpp multipliers.cpp nmf.cpp srmf.cpp start.cpp svt.cpp workspace.cpp
  USES gapless_lowrank
  PRIVATE gapless_table Eigen3::Eigen)
