gapless_layer(table
  SOURCES
    cell_order.cpp cell_store.cpp label_index.cpp numbers.cpp observations.cpp reshape.cpp
    time_grid.cpp time_notation.cpp timestamp.cpp
  USES gapless_core
  PRIVATE fmt::fmt)
