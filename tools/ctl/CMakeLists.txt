tidepool_program(tidepool-ctl
  admin_call.cpp
  admin_commands.cpp
  generate/cpp.cpp
  generate/csharp.cpp
  generate/game_schema.cpp
  generate/names.cpp
  generate/typescript.cpp
  generate_command.cpp
  key_commands.cpp
  main.cpp
  output.cpp)
target_link_libraries(tidepool-ctl PRIVATE tidepool_http tidepool_config CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
