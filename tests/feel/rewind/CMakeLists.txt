tidepool_test(rewind_test
  SOURCES churn_test.cpp rewind_test.cpp ${PROJECT_SOURCE_DIR}/tests/support/allocations.cpp
  LIBRARIES tidepool_test_support
  LABEL feel)
