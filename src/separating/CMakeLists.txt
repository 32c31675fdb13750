gapless_layer(separating
  SOURCES separate_table.cpp
  PRIVATE gapless_pursuit gapless_robust gapless_scale gapless_survey gapless_table fmt::fmt)
