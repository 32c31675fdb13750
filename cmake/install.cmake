# `cmake --install` gives the program, one shared library of all layers, and a package for
# find_package(gapless).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

add_library(gapless_shared SHARED)
foreach(layer ${layers})
  get_target_property(type gapless_${layer} TYPE)
  if(type STREQUAL STATIC_LIBRARY)
    target_sources(gapless_shared PRIVATE $<TARGET_OBJECTS:gapless_${layer}>)
    target_link_libraries(gapless_shared PRIVATE gapless_${layer})
  endif()
endforeach()
target_include_directories(gapless_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(gapless_shared INTERFACE cxx_std_20)
# Programs keep working from release to release, but must be compiled again.
set_target_properties(gapless_shared PROPERTIES
  OUTPUT_NAME gapless EXPORT_NAME gapless LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# The loader finds the CUDA back end and the MPI module by these paths.
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(gapless_cli PROPERTIES INSTALL_RPATH $ORIGIN/${to_libraries})
set_target_properties(gapless_shared PROPERTIES INSTALL_RPATH $ORIGIN)
# Otherwise CMake reserves room with empty paths, which mean the working folder.
set_target_properties(gapless_cli gapless_shared PROPERTIES BUILD_WITH_INSTALL_RPATH ON)

install(TARGETS gapless_cli)
install(TARGETS gapless_shared EXPORT gapless)
foreach(module gapless_cuda gapless_mpi)
  if(TARGET ${module})
    install(TARGETS ${module} DESTINATION ${CMAKE_INSTALL_LIBDIR})
  endif()
endforeach()
install(DIRECTORY include/gapless TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gapless)
install(EXPORT gapless NAMESPACE gapless:: FILE gapless-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(gapless-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/gapless-config-version.cmake DESTINATION ${package_folder})
