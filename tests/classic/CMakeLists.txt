gapless_test(classic SOURCES solvers_test.cpp USES gapless_backends gapless_classic)
