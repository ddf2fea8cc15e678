tidepool_test(feel_test
  SOURCES activation_test.cpp clock_test.cpp delivery_test.cpp input_test.cpp movement_function_test.cpp
    prediction_test.cpp resume_test.cpp shooting_range.cpp smoothing_test.cpp stats_test.cpp step_test.cpp
  LIBRARIES tidepool_test_support
  LABEL feel)
