target_sources(tidepool_server PRIVATE
  flags.cpp
  game_setup.cpp
  launcher/launcher.cpp
  launcher/main_loop.cpp
  launcher/ports.cpp
  launcher/signals.cpp
  log.cpp
  matches/hosted_match.cpp
  matches/match_host.cpp
  matches/match_runner.cpp
  recording_file.cpp
  reloader.cpp
  async_writer.cpp
  status_meter.cpp
  tick_meter.cpp
  tick_schedule.cpp)
target_link_libraries(tidepool_server PRIVATE tidepool_http)
tidepool_uses(tidepool_server tidepool_boost spdlog::spdlog CLI11::CLI11 nlohmann_json::nlohmann_json tidepool_prometheus)

add_subdirectory(admin)
add_subdirectory(agones)
