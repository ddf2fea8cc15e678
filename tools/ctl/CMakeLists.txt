tidepool_program(tidepool-ctl admin_call.cpp admin_commands.cpp key_commands.cpp main.cpp output.cpp)
target_link_libraries(tidepool-ctl PRIVATE tidepool_http CLI11::CLI11 nlohmann_json::nlohmann_json)
