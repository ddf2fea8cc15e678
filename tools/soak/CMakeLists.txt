# The random workloads, and the model that records what was true on the server.
tidepool_library(tidepool_model
  model/entity_kind.cpp
  model/list_workload.cpp
  model/model.cpp
  model/relevance.cpp
  model/values.cpp
  model/workload.cpp
  model/workload_contents.cpp)
target_include_directories(tidepool_model PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(tidepool_model PUBLIC tidepool::server tidepool::client)

tidepool_library(tidepool_audit
  audit/auditor.cpp
  audit/audit_context.cpp
  audit/event_auditor.cpp
  audit/lifecycle_auditor.cpp
  audit/list_auditor.cpp
  audit/play_auditor.cpp
  audit/state_auditor.cpp)
target_link_libraries(tidepool_audit PUBLIC tidepool_model)

tidepool_library(tidepool_soak_reports program/flags.cpp report/json.cpp report/text.cpp report/formatting.cpp)
target_include_directories(tidepool_soak_reports PRIVATE include)
target_link_libraries(tidepool_soak_reports PRIVATE tidepool::server tidepool::client)
tidepool_uses(tidepool_soak_reports CLI11::CLI11 nlohmann_json::nlohmann_json)
# It runs once, and its libraries are slow to optimise.
target_compile_options(tidepool_soak_reports PRIVATE -O0)

tidepool_library(tidepool_testing
  program/run_soak.cpp
  run/perf_monitor.cpp
  run/soak_client.cpp
  run/soak_client_faults.cpp
  run/memory_network.cpp
  run/soak_schema.cpp
  run/seed_plan.cpp
  run/soak_rules.cpp
  run/relay_network.cpp
  run/soak.cpp
  run/seed_run.cpp)
add_library(tidepool::testing ALIAS tidepool_testing)
tidepool_public_headers(tidepool_testing include)
target_link_libraries(tidepool_testing PUBLIC tidepool::server tidepool::client PRIVATE tidepool_audit tidepool_soak_reports)

if(TIDEPOOL_BUILD_APPS)
  tidepool_program(tidepool-soak program/main.cpp)
  target_link_libraries(tidepool-soak PRIVATE tidepool::testing tidepool_arena)
endif()
