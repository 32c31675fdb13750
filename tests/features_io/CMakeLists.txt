gapless_test(features_io SOURCES market_matrix_test.cpp USES gapless_features_io fmt::fmt)
