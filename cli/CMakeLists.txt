add_executable(gapless_cli
  arguments.cpp commands.cpp json_output.cpp main.cpp paths.cpp plan_output.cpp signals.cpp
  terminal.cpp text_output.cpp values.cpp)
set_target_properties(gapless_cli PROPERTIES OUTPUT_NAME gapless)
target_compile_definitions(gapless_cli PRIVATE GAPLESS_VERSION="${PROJECT_VERSION}")
target_link_libraries(gapless_cli PRIVATE
  gapless::gapless gapless_settings CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
# Nothing here is hot, and CLI11 takes three times as long to compile when optimised.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
