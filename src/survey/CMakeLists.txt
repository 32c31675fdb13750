gapless_layer(survey
  SOURCES check_table.cpp inspect.cpp oddities.cpp profile.cpp series.cpp structure.cpp wording.cpp
  USES gapless_core
  PRIVATE fmt::fmt)
