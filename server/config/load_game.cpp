#include "common/schema/validate.hpp"
#include "server/config/file_limits.hpp"
#include "server/config/game_file.hpp"
#include "server/config/pool_section.hpp"
#include "server/config/text_file.hpp"
#include "tidepool/game_config.hpp"

namespace tidepool {
namespace detail {
namespace {

bool is_game_file(std::string_view path) {
  const std::size_t dot = path.rfind('.');
  return dot != std::string_view::npos && folded(path.substr(dot)) == ".toml";
}

GameConfig read_lone_table(const std::string& path, const FileReader& read) {
  GameConfig game;
  PoolCollector pools;
  pools.add_rows(read_pool_table(path, read_text(path, read, kMaxTableBytes), {}, game.warnings));
  pools.move_into(game);
  return game;
}

}  // namespace
}  // namespace detail

Result<GameConfig> load_game(const std::string& path) { return load_game(path, detail::read_from_disk); }

Result<GameConfig> load_game(const std::string& path, const FileReader& read) {
  if (path.empty()) return Error{ErrorCode::bad_file, "the path is empty, expected a game file or a pool table"};
  try {
    GameConfig game =
        detail::is_game_file(path) ? detail::read_game_file(path, read) : detail::read_lone_table(path, read);
    if (const auto sound = detail::validate(game.manifest); !sound) detail::refuse({path}, sound.error().message);
    return game;
  } catch (const detail::LoadError& load_error) {
    return Error{ErrorCode::bad_file, load_error.what()};
  } catch (const std::bad_alloc&) {
    return Error{ErrorCode::limit_reached, path + ": there is not enough memory to load it"};
  }
}

}  // namespace tidepool
