tidepool_test(transport_test
  SOURCES conformance_test.cpp loopback.cpp memory_link_test.cpp rig.cpp udp_scenario_test.cpp udp_test.cpp
  LIBRARIES tidepool::server
  LABEL unit)

# Alone in its program, because it replaces operator new.
tidepool_test(memory_link_allocation_test SOURCES memory_link_allocation_test.cpp LIBRARIES tidepool_common LABEL unit)
