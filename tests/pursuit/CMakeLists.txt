gapless_test(pursuit SOURCES pursuit_test.cpp USES gapless_backends gapless_pursuit)
