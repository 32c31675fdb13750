gapless_test(federation
  SOURCES keys_test.cpp routes_test.cpp run_test.cpp secure_sum_test.cpp
  USES gapless_meeting)

# The oracle of tests/cli/test_federate.py and bench/federation.py.
add_executable(federate_plainly federate_plainly.cpp)
target_link_libraries(federate_plainly PRIVATE gapless_federation gapless_io)
