tidepool_library(tidepool_arena
  arena_rules.cpp
  buffs.cpp
  match.cpp
  outfits.cpp
  scoreboard.cpp)
tidepool_embed(tidepool_arena FUNCTION arena::read_embedded HEADER examples/arena/arena.hpp PREFIX arena/
  FILES game/game.toml game/DT_AIPool.csv game/DT_EffectPool.csv game/DT_ProjectilePool.csv)
target_link_libraries(tidepool_arena PUBLIC tidepool::server)
