gapless_layer(survey
  SOURCES
    autocorrelation.cpp check_table.cpp corrupt_steps.cpp implausible_cells.cpp inspect.cpp
    oddities.cpp period.cpp plausible_ranges.cpp profile.cpp series.cpp step_grid.cpp structure.cpp
    wild_cells.cpp wording.cpp
  USES gapless_core
  PRIVATE gapless_table Eigen3::Eigen fmt::fmt)
