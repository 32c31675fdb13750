gapless_layer(anomalies
  SOURCES
    apply_normal.cpp factors.cpp find_anomalies.cpp habit.cpp judge.cpp learn_normal.cpp
    normal_file.cpp ranking.cpp runs.cpp samples.cpp scores.cpp
    statistics.cpp write_events.cpp
  PRIVATE gapless_pursuit gapless_store fmt::fmt)
