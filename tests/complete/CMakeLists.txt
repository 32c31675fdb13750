gapless_test(complete SOURCES fill_test.cpp holdout_test.cpp USES gapless_complete)
