add_executable(gapless_time_fit program.cpp time_fit.cpp)
target_link_libraries(gapless_time_fit PRIVATE gapless_backends gapless_io gapless_lowrank fmt::fmt)

add_executable(gapless_time_read time_read.cpp)
target_link_libraries(gapless_time_read PRIVATE gapless_io fmt::fmt)

add_executable(gapless_time_lsh_sgd program.cpp time_lsh_sgd.cpp)
target_link_libraries(gapless_time_lsh_sgd
  PRIVATE gapless_backends gapless_hashed gapless_io fmt::fmt)

add_executable(gapless_time_sparse program.cpp time_sparse.cpp)
target_link_libraries(gapless_time_sparse PRIVATE gapless_backends gapless_lowrank fmt::fmt)

add_executable(gapless_time_scale time_scale.cpp)
target_link_libraries(gapless_time_scale PRIVATE gapless_scale fmt::fmt)

add_executable(gapless_vast_sparse vast_sparse.cpp)
target_link_libraries(gapless_vast_sparse PRIVATE gapless_large fmt::fmt)

add_executable(gapless_paper_trials paper_trials.cpp program.cpp)
target_link_libraries(gapless_paper_trials
  PRIVATE gapless::gapless gapless_backends gapless_complete nlohmann_json::nlohmann_json)

add_executable(gapless_time_masking program.cpp time_masking.cpp)
target_link_libraries(gapless_time_masking
  PRIVATE gapless_backends gapless_generate gapless_lowrank gapless_privacy fmt::fmt)

add_executable(gapless_time_pursuit program.cpp time_pursuit.cpp)
target_link_libraries(gapless_time_pursuit PRIVATE gapless_backends gapless_pursuit fmt::fmt)

add_executable(gapless_time_mapping program.cpp time_mapping.cpp)
target_link_libraries(gapless_time_mapping PRIVATE gapless_mapping fmt::fmt)

add_executable(gapless_time_matrix_features program.cpp time_matrix_features.cpp)
target_link_libraries(gapless_time_matrix_features PRIVATE gapless_matrix_features fmt::fmt)

add_executable(gapless_time_separate program.cpp time_separate.cpp)
target_link_libraries(gapless_time_separate PRIVATE gapless_backends gapless_robust fmt::fmt)

add_executable(gapless_time_graph program.cpp time_graph.cpp)
target_link_libraries(gapless_time_graph PRIVATE gapless_graph_features fmt::fmt)

add_executable(gapless_time_loads program.cpp time_loads.cpp)
target_link_libraries(gapless_time_loads PRIVATE gapless_loading gapless_network_io fmt::fmt)

add_executable(gapless_time_tensor program.cpp time_tensor.cpp)
target_link_libraries(gapless_time_tensor PRIVATE gapless_tensor_features fmt::fmt)

add_executable(gapless_time_market time_market.cpp)
target_link_libraries(gapless_time_market PRIVATE gapless_features_io)

add_executable(gapless_time_products program.cpp sparse_families.cpp time_products.cpp)
target_link_libraries(gapless_time_products
  PRIVATE gapless_advice gapless_backends gapless_features_io fmt::fmt)

get_property(programs DIRECTORY PROPERTY BUILDSYSTEM_TARGETS)
gapless_precompile(bench PROGRAM TARGETS ${programs})
