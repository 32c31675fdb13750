gapless_layer(hashed
  SOURCES bold_driver.cpp lsh_sgd.cpp part_descent.cpp schedule.cpp tile_cutter.cpp
  USES gapless_lowrank gapless_parts)
