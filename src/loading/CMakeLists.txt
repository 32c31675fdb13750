gapless_layer(loading
  SOURCES check_network.cpp device_graph.cpp distances.cpp equilibrium.cpp gpu_gain.cpp
          joined_demand.cpp knots.cpp link_loads.cpp loader.cpp nearness.cpp room.cpp
          survey_demand.cpp trip_store.cpp unreachable.cpp warnings.cpp
  USES gapless_backends gapless_shards
  PRIVATE fmt::fmt)
