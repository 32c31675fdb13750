file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(gapless_commands STATIC ${sources})
target_include_directories(gapless_commands INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(gapless_commands PRIVATE GAPLESS_VERSION="${PROJECT_VERSION}")
target_link_libraries(gapless_commands
  PUBLIC gapless::gapless gapless_settings nlohmann_json::nlohmann_json
  PRIVATE CLI11::CLI11 fmt::fmt)
# CLI11 and JSON are slow to optimise in full. Unoptimised, they would slow each call from Python.
target_compile_options(gapless_commands PRIVATE -O1)

add_executable(gapless_cli main.cpp)
set_target_properties(gapless_cli PROPERTIES OUTPUT_NAME gapless)
target_link_libraries(gapless_cli PRIVATE gapless_commands)
