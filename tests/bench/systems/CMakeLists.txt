tidepool_program(tidepool-bench-systems ai_bench.cpp geometry_bench.cpp main.cpp pool_bench.cpp)
target_link_libraries(tidepool-bench-systems PRIVATE tidepool_test_support)
