tidepool_program(tidepool-bench-systems ai_bench.cpp main.cpp)
target_link_libraries(tidepool-bench-systems PRIVATE tidepool_test_support)
