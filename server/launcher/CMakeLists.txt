target_sources(tidepool_server PRIVATE
  flags.cpp
  game_setup.cpp
  launcher.cpp
  log.cpp
  main_loop.cpp
  status_meter.cpp
  tick_schedule.cpp)
target_link_libraries(tidepool_server PRIVATE tidepool_asio spdlog::spdlog CLI11::CLI11)
