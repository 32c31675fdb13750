gapless_layer(graph_features
  SOURCES acyclic.cpp adjacency.cpp bridges.cpp close_order.cpp components.cpp
          graph_features.cpp hop_counts.cpp iterations.cpp lanczos.cpp link_features.cpp
          path_features.cpp path_sample.cpp persistence.cpp searcher.cpp simple_graph.cpp
          spectral_features.cpp
  USES gapless_backends
  PRIVATE gapless_scale fmt::fmt)
