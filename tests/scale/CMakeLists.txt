gapless_test(scale
  SOURCES checkpoint_test.cpp plan_test.cpp ranks_test.cpp spool_test.cpp
  USES gapless_scale)
target_compile_definitions(test_scale PRIVATE DATA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/data")

if(TARGET gapless_mpi)
  add_executable(test_processes processes_test.cpp)
  target_include_directories(test_processes PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(test_processes PRIVATE -O1)
  target_link_libraries(test_processes PRIVATE GTest::gtest_main gapless_scale)
  set(launch ${MPIEXEC_EXECUTABLE} -n 3 --allow-run-as-root --oversubscribe --bind-to none
    --mca btl self,vader --mca oob_tcp_if_include lo --mca pml ob1 $<TARGET_FILE:test_processes>)
  add_test(NAME Processes.Agree COMMAND ${launch} --gtest_filter=-Failing.*)
  add_test(NAME Processes.OneFails COMMAND ${launch} --gtest_filter=Failing.WithAnError)
  add_test(NAME Processes.OneExits COMMAND ${launch} --gtest_filter=Failing.WithAStatus)
  set_tests_properties(Processes.Agree Processes.OneFails Processes.OneExits PROPERTIES TIMEOUT 300)
  set_tests_properties(Processes.OneFails PROPERTIES
    PASS_REGULAR_EXPRESSION "gapless: error: rank 1 of 3: the device broke")
  set_tests_properties(Processes.OneExits PROPERTIES WILL_FAIL ON)
endif()
