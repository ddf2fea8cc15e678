tidepool_program(tidepool-make-trace make_trace.cpp)
tidepool_program(tidepool-fastarray fastarray.cpp)

# The figure in README.md holds only while the workload and the model stay as they are.
add_test(NAME Yardstick.WritesTheQuietTrace COMMAND tidepool-make-trace quiet quiet.trace)
add_test(NAME Yardstick.FastArraySendsItsStatedBytes COMMAND tidepool-fastarray quiet.trace)
set_tests_properties(Yardstick.WritesTheQuietTrace PROPERTIES LABELS bench FIXTURES_SETUP quiet_trace)
set_tests_properties(Yardstick.FastArraySendsItsStatedBytes PROPERTIES LABELS bench FIXTURES_REQUIRED quiet_trace
  PASS_REGULAR_EXPRESSION "\"bytes_per_client_tick\": (64\\.[5-9]|65\\.[0-4])}")
