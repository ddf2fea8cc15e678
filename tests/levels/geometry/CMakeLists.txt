tidepool_test(geometry_test
  SOURCES brute_force.cpp file_test.cpp mesh_test.cpp movement_test.cpp rules_test.cpp walls_test.cpp yard.cpp
  LIBRARIES tidepool_test_support
  LABEL levels)
# It looks at every triangle, for every step of a long run.
set_source_files_properties(brute_force.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
