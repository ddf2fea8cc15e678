target_sources(tidepool_server PRIVATE
  flags.cpp
  game_setup.cpp
  launcher.cpp
  log.cpp
  main_loop.cpp
  recording_file.cpp
  reloader.cpp
  status_meter.cpp
  tick_meter.cpp
  tick_schedule.cpp)
tidepool_uses(tidepool_server
  tidepool_asio spdlog::spdlog CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::Httplib PkgConfig::Prometheus)

add_subdirectory(admin)
add_subdirectory(agones)
