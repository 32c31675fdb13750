gapless_test(complete
  SOURCES
    fill_test.cpp holdout_test.cpp intervals_test.cpp period_test.cpp predict_test.cpp
    time_series_test.cpp wild_cells_test.cpp
  USES gapless_large)
gapless_test(plain_table SOURCES plain_table_test.cpp USES gapless_large)
gapless_test(methods SOURCES methods_test.cpp USES gapless_large)
