gapless_layer(anomalies
  SOURCES
    apply_normal.cpp excursions.cpp factors.cpp find_anomalies.cpp habit.cpp judge.cpp
    learn_normal.cpp level.cpp noise.cpp normal_file.cpp own_normal.cpp ranking.cpp runs.cpp
    samples.cpp scores.cpp statistics.cpp write_events.cpp
  PRIVATE gapless_pursuit gapless_store fmt::fmt)
target_compile_options(gapless_anomalies PRIVATE -fopenmp-simd -fno-trapping-math)
