gapless_layer(route
  SOURCES
    best_route.cpp importance.cpp longest_path.cpp slot_network.cpp tiled_sums.cpp
    timed_demand.cpp trip_network.cpp
  USES gapless_backends
  PRIVATE gapless_loading gapless_mapping gapless_scale gapless_table fmt::fmt)
