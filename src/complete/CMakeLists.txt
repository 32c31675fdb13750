gapless_layer(complete
  SOURCES
    als_estimator.cpp als_method.cpp als_predict.cpp als_problem.cpp als_search.cpp als_trials.cpp
    check_options.cpp column_match.cpp fill.cpp frame.cpp gap_copier.cpp hide_gaps.cpp
    hide_scattered.cpp interpolation.cpp job.cpp limits.cpp predict.cpp results.cpp scaling.cpp
    scoring.cpp trials.cpp wanted_cells.cpp whole_table.cpp
  USES gapless_survey
  PRIVATE gapless_backends gapless_lowrank gapless_table fmt::fmt)
