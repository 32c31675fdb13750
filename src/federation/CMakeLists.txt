gapless_layer(federation
  SOURCES
    agreement.cpp fitter.cpp group.cpp group_files.cpp line_systems.cpp own_cells.cpp
    own_columns.cpp round.cpp row_order.cpp search.cpp secure_sum.cpp
  USES gapless_complete gapless_crypto
  PRIVATE
    gapless_backends gapless_io gapless_table Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json)
