tidepool_program(tidepool-client
  arguments.cpp
  bot.cpp
  crowd.cpp
  event_json.cpp
  main.cpp)
target_link_libraries(tidepool-client PRIVATE tidepool::client CLI11::CLI11 nlohmann_json::nlohmann_json)
