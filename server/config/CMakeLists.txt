tidepool_library(tidepool_config
  check_report.cpp
  csv_grid.cpp
  field_section.cpp
  game_file.cpp
  json_grid.cpp
  load_game.cpp
  part_section.cpp
  pool_section.cpp
  pool_table.cpp
  record_section.cpp
  refusal.cpp
  setting.cpp
  table_cells.cpp
  table_columns.cpp
  table_writer.cpp
  text_file.cpp
  value_json.cpp
  toml_document.cpp)
target_include_directories(tidepool_config PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/server/include>)
target_link_libraries(tidepool_config PUBLIC tidepool_common)
tidepool_uses(tidepool_config tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
include(ai.cmake)
include(combat.cmake)
