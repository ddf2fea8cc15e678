tidepool_test(limits_test
  SOURCES checksum_test.cpp hostile_client_test.cpp hostile_server_test.cpp hostile_client.cpp udp_test.cpp
  LIBRARIES tidepool_fuzz_targets tidepool_test_support tidepool_enet
  LABEL limits)
