add_library(gapless_settings INTERFACE)
target_include_directories(gapless_settings INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(gapless_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${GAPLESS_WERROR}>>:-Werror>")
# Two false alarms of g++: it takes a source within a layer's one file for a header, and version 12
# sees overlapping copies in "literal" + string.
target_compile_options(gapless_settings INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage;-Wno-restrict>")

# gapless_layer(<name> [SOURCES ...] [USES ...] [PRIVATE ...])
#
# Declares the current folder of src/ as the library gapless_<name>. Its headers, spelled
# "<name>/file.hpp", are visible only to targets that use it, so an include against the direction
# of the layers does not compile.
function(gapless_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES;PRIVATE")
  set(headers ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${name} SYMBOLIC)
  if(layer_SOURCES)
    add_library(gapless_${name} STATIC ${layer_SOURCES})
    target_link_libraries(gapless_${name} PRIVATE ${layer_PRIVATE})
    set(scope PUBLIC)
  else()
    add_library(gapless_${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(gapless_${name} ${scope} ${headers})
  target_link_libraries(gapless_${name} ${scope} gapless_settings ${layer_USES})
endfunction()

# gapless_test(<name> SOURCES ... USES ...) declares the GoogleTest program test_<name>.
function(gapless_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;USES")
  add_executable(test_${name} ${test_SOURCES})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(test_${name} PRIVATE -O1)
  target_link_libraries(test_${name} PRIVATE GTest::gtest_main ${test_USES})
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST)
endfunction()
