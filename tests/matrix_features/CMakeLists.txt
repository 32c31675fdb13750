gapless_test(matrix_features
  SOURCES matrix_features_test.cpp
  USES gapless_matrix_features nlohmann_json::nlohmann_json)
target_compile_definitions(test_matrix_features PRIVATE
  FIXTURE="${CMAKE_CURRENT_SOURCE_DIR}/data/matrix_6x8.json")
