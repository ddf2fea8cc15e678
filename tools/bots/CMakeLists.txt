tidepool_library(tidepool_bots bot.cpp eyes.cpp tactics.cpp)
target_link_libraries(tidepool_bots PUBLIC tidepool::client)

tidepool_program(tidepool-client
  arguments.cpp
  client_group.cpp
  event_json.cpp
  main.cpp)
target_link_libraries(tidepool-client PRIVATE tidepool_bots CLI11::CLI11 nlohmann_json::nlohmann_json)
