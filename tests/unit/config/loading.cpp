#include "tests/unit/config/loading.hpp"

#include "common/base/text.hpp"

namespace tidepool::test {

std::string sample(const std::string& name) { return TIDEPOOL_FIXTURES "/tables/" + name; }

Result<GameConfig> load(const std::string& path, const Files& files) {
  return load_game(path, [&](const std::string& wanted) -> Result<std::string> {
    if (files.contains(wanted)) return files.at(wanted);
    return Error{ErrorCode::invalid_argument, "not in the archive"};
  });
}

Result<GameConfig> load_table(const std::string& text) { return load("t.csv", {{"t.csv", text}}); }

Result<GameConfig> load_toml(const std::string& text, const std::string& table) {
  return load("game.toml", {{"game.toml", text}, {"t.csv", table}});
}

std::string error_of(const Result<GameConfig>& game) {
  if (game) return "no error";
  return game.error().code == ErrorCode::bad_file ? game.error().message : "an error with another code";
}

Lines pools_of(const Result<GameConfig>& game) {
  if (!game) return {error_of(game)};
  Lines lines;
  for (const PoolDesc& pool : game->manifest.pools) {
    lines.push_back(pool.name + " " + std::string(to_string(pool.kind)) + " " + pool.asset + " " +
                    std::to_string(pool.size) + " " + detail::number(pool.lifespan));
  }
  return lines;
}

Lines warnings_of(const Result<GameConfig>& game) { return game ? game->warnings : Lines{error_of(game)}; }

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    const auto high = static_cast<char>(unit >> 8U), low = static_cast<char>(unit & 0xffU);
    bytes += {big_endian ? high : low, big_endian ? low : high};
  }
  return bytes;
}

std::string numbered(std::string_view pattern, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    for (const char letter : pattern) text += letter == '@' ? std::to_string(i) : std::string(1, letter);
  }
  return text;
}

}  // namespace tidepool::test
