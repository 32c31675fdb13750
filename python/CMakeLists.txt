execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "The Python module needs nanobind:\n  ${Python_EXECUTABLE} -m pip install nanobind")
endif()

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(gapless_python NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
target_link_libraries(gapless_python PRIVATE gapless_commands)
target_compile_definitions(gapless_python PRIVATE GAPLESS_VERSION="${PROJECT_VERSION}")
target_compile_options(gapless_python PRIVATE -O1)
# Hidden, the library's symbols cannot clash with those of other modules. The old kind of path
# holds for the libraries that those beside the module need, too.
target_link_options(gapless_python PRIVATE LINKER:--exclude-libs,ALL,--disable-new-dtags)
set_target_properties(gapless_python PROPERTIES
  OUTPUT_NAME _core INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

set(in_wheel DESTINATION gapless COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS gapless_python RUNTIME_DEPENDENCY_SET needed LIBRARY ${in_wheel})
foreach(module gapless_cuda gapless_mpi)
  if(TARGET ${module})
    add_dependencies(gapless_python ${module})
    install(TARGETS ${module} LIBRARY ${in_wheel})
  endif()
endforeach()
# The other libraries are on any machine that has Python, and get their security updates there.
install(RUNTIME_DEPENDENCY_SET needed
  PRE_INCLUDE_REGEXES "^lib(fmt|jpeg|png)" PRE_EXCLUDE_REGEXES . LIBRARY ${in_wheel})
