tidepool_library(tidepool_config
  ai_report.cpp
  ai_section.cpp
  check_report.cpp
  combat_section.cpp
  csv_grid.cpp
  field_section.cpp
  game_file.cpp
  json_grid.cpp
  level_section.cpp
  load_game.cpp
  mesh_section.cpp
  navigation_section.cpp
  obj_file.cpp
  part_section.cpp
  polygon.cpp
  pool_section.cpp
  pool_table.cpp
  record_section.cpp
  load_error.cpp
  setting.cpp
  spawner_section.cpp
  table_cells.cpp
  table_columns.cpp
  table_writer.cpp
  text_file.cpp
  toml_document.cpp
  tree_section.cpp
  value_json.cpp)
target_include_directories(tidepool_config PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/server/include>)
target_link_libraries(tidepool_config PUBLIC tidepool_common)
tidepool_uses(tidepool_config Boost::headers tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
