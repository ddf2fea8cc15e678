set(game_files game.toml DT_AIPool.csv DT_EffectPool.csv DT_ProjectilePool.csv)
list(TRANSFORM game_files PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/game/)
add_custom_command(OUTPUT embedded_game.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${game_files}" -DOUTPUT=embedded_game.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${game_files}
  VERBATIM)

tidepool_library(tidepool_arena
  arena_rules.cpp
  buffs.cpp
  match.cpp
  outfits.cpp
  scoreboard.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/embedded_game.cpp)
target_link_libraries(tidepool_arena PUBLIC tidepool::server)

tidepool_program(tidepool-server main.cpp)
target_link_libraries(tidepool-server PRIVATE tidepool_arena)
