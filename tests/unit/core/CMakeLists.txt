tidepool_test(core_test
  SOURCES bits_test.cpp engines_test.cpp exact_math_test.cpp keyed_array_test.cpp motion_test.cpp
  LIBRARIES tidepool::server
  LABEL unit)
