gapless_test(robust
  SOURCES separation_test.cpp
  USES gapless_backends gapless_robust)
target_compile_definitions(test_robust PRIVATE
  FIXTURE="${CMAKE_CURRENT_SOURCE_DIR}/data" PUBLIC_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
