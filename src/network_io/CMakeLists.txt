gapless_layer(network_io
  SOURCES
    demand_lines.cpp gml.cpp graph.cpp graph_network.cpp graphml.cpp read_demand.cpp
    read_network.cpp read_trips.cpp tntp.cpp totem_domain.cpp write_results.cpp
  USES gapless_io
  PRIVATE fmt::fmt)
