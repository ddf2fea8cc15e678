tidepool_library(tidepool_model auditor.cpp ledger.cpp ledger_auditor.cpp model.cpp values.cpp workload.cpp)
target_link_libraries(tidepool_model PUBLIC tidepool::server tidepool::client)

tidepool_test(property_test
  SOURCES mirror_property_test.cpp
  LIBRARIES tidepool_model tidepool_test_support
  LABEL property)
