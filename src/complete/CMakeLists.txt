gapless_layer(complete
  SOURCES
    als_balance.cpp als_blend.cpp als_choices.cpp als_estimator.cpp als_method.cpp als_new_rows.cpp
    als_predict.cpp als_problem.cpp als_refine.cpp als_robust.cpp als_sample.cpp als_search.cpp
    als_summary.cpp als_trials.cpp any_solver.cpp calibration.cpp check_options.cpp choice.cpp
    clear_win.cpp column_match.cpp compare.cpp fill.cpp frame.cpp gap_copier.cpp gap_hider.cpp
    grid_map.cpp hide_scattered.cpp interpolation.cpp job.cpp limits.cpp low_rank_probe.cpp
    model.cpp nearest_lines.cpp neighbourhood.cpp omega_rank.cpp open_ends.cpp outages.cpp
    parted_solver.cpp predict.cpp resident.cpp results.cpp row_scaling.cpp scaling.cpp scoring.cpp
    screening.cpp split.cpp spread_fit.cpp spread_model.cpp surroundings.cpp symmetry.cpp
    temporal_estimator.cpp temporal_method.cpp temporal_plan.cpp temporal_predict.cpp trials.cpp
    wanted_cells.cpp whole_table.cpp
  USES gapless_lowrank gapless_parts gapless_survey gapless_temporal
  PRIVATE gapless_backends gapless_classic gapless_hashed gapless_scale gapless_table Eigen3::Eigen fmt::fmt)
