tidepool_library(tidepool_journal journal.cpp)
target_link_libraries(tidepool_journal PUBLIC tidepool_testing)
target_compile_options(tidepool_journal PRIVATE -O0)

tidepool_test(playtest_test
  SOURCES access_test.cpp recording_file_test.cpp reload_test.cpp replay_test.cpp session.cpp start_test.cpp
    world_recording_test.cpp
  LIBRARIES tidepool_test_support tidepool_journal
  LABEL playtest)

tidepool_test(playtest_programs_test
  SOURCES admin_test.cpp admin_protection_test.cpp agones/agones_client_test.cpp agones/mock_sidecar.cpp agones/pod_test.cpp
    agones/idle_timeout_test.cpp http_test.cpp log_test.cpp matches_test.cpp memory_test.cpp
    operator.cpp programs_test.cpp raw_socket.cpp
    run_token_test.cpp
  LIBRARIES tidepool_test_child tidepool::server tidepool::client tidepool_http nlohmann_json::nlohmann_json
  LABEL playtest)
target_compile_definitions(playtest_programs_test PRIVATE
  TIDEPOOL_CTL="$<TARGET_FILE:tidepool-ctl>"
  TIDEPOOL_OWN_SERVER="$<TARGET_FILE:tidepool-own-server>")
add_dependencies(playtest_programs_test tidepool-ctl tidepool-own-server)
