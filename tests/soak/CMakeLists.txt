tidepool_test(property_test
  SOURCES auditor_test.cpp library_test.cpp mirror_property_test.cpp program_test.cpp report_test.cpp
  LIBRARIES tidepool::testing tidepool_audit tidepool_arena tidepool_test_support
  LABEL property)
target_compile_definitions(property_test PRIVATE TIDEPOOL_ROOT="${PROJECT_SOURCE_DIR}")
