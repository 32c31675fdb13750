file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gapless_cli ${sources})
set_target_properties(gapless_cli PROPERTIES OUTPUT_NAME gapless)
target_compile_definitions(gapless_cli PRIVATE GAPLESS_VERSION="${PROJECT_VERSION}")
target_link_libraries(gapless_cli PRIVATE
  gapless::gapless gapless_settings CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
# Nothing here is hot, and CLI11 and JSON take three times as long to compile when optimised.
target_compile_options(gapless_cli PRIVATE -O0)
