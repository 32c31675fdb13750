gapless_layer(tensor_features
  SOURCES cell_layout.cpp itinerary.cpp sorted_cells.cpp statistics.cpp tallies.cpp
          tensor_features.cpp
  USES gapless_backends
  PRIVATE gapless_scale)
