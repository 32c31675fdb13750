gapless_layer(comm
  SOURCES launched_world.cpp ranks.cpp thread_world.cpp world.cpp
  USES gapless_kernels)

if(GAPLESS_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()
if(MPI_CXX_FOUND)
  add_library(gapless_mpi MODULE mpi_world.cpp)
  set_target_properties(gapless_mpi PROPERTIES CXX_VISIBILITY_PRESET hidden)
  target_compile_definitions(gapless_mpi PRIVATE GAPLESS_VERSION="${PROJECT_VERSION}")
  target_include_directories(gapless_mpi PRIVATE ${PROJECT_BINARY_DIR}/layers/comm)
  target_link_libraries(gapless_mpi PRIVATE gapless_settings MPI::MPI_CXX)
  add_dependencies(gapless_comm gapless_mpi)
elseif(GAPLESS_MPI)
  message(NOTICE "Building without the MPI module, which needs Open MPI")
endif()
