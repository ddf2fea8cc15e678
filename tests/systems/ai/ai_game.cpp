#include "tests/systems/ai/ai_game.hpp"

#include "tests/support/seeded.hpp"

namespace tidepool::testing {

Result<GameConfig> load_ai_game(const std::string& text) {
  return load_game("game.toml", [&](const std::string& /*path*/) -> Result<std::string> { return text; });
}

std::string AiGame::try_start(const GameConfig& config) {
  server_.reset();
  auto server = Server::create(seeded(config), rules, link_.listen());
  if (!server) return server.error().message;
  server_.emplace(std::move(*server));
  return "";
}

std::string AiGame::try_start(const std::string& text) {
  const auto config = load_ai_game(text);
  return config ? try_start(*config) : config.error().message;
}

void AiGame::start(const std::string& text) {
  if (const std::string error = try_start(text); !error.empty()) detail::fail(error);
}

void AiGame::step(int ticks) {
  for (int i = 0; i < ticks; ++i) server_->tick(now_ += Time(std::chrono::seconds(1)) / kSecond);
}

}  // namespace tidepool::testing
