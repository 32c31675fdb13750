gapless_test(graph_features
  SOURCES back_ends_test.cpp graph_features_test.cpp
  USES gapless_graph_features)
