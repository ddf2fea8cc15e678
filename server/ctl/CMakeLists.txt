tidepool_program(tidepool-ctl key_commands.cpp main.cpp output.cpp)
target_link_libraries(tidepool-ctl PRIVATE tidepool_common CLI11::CLI11)
