gapless_layer(mapping
  SOURCES
    check_rules.cpp device_mapping.cpp layout.cpp levels.cpp mapping.cpp stages.cpp tile_plan.cpp
    tile_slots.cpp
  USES gapless_backends)
