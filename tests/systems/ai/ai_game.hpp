// A server with no clients, for a game file written in place.
#pragma once

#include <gmock/gmock.h>

#include "tidepool/ai.hpp"
#include "tidepool/memory_link.hpp"
#include "tidepool/server.hpp"
#include "tidepool/spawners.hpp"

namespace tidepool::testing {

/// Loads the text as `game.toml`.
Result<GameConfig> load_ai_game(const std::string& text);

struct LeafRules : Rules {
  [[nodiscard]] Schema schema() const override { return declared; }
  [[nodiscard]] Leaves leaves() override { return own; }
  void on_start(World& world) override {
    if (starting) starting(world);
  }

  Schema declared;
  Leaves own;
  std::function<void(World&)> starting;
};

class AiGame : public ::testing::Test {
 protected:
  static constexpr int kSecond = 30;
  static constexpr PoolId kBot{"Bot"};

  /// Each gives the error, or nothing if the server started.
  std::string try_start(const GameConfig& config);
  std::string try_start(const std::string& text);
  /// The game must be valid.
  void start(const std::string& text);

  void step(int ticks = 1);
  World& world() { return server_->world(); }
  Ai& ai() { return world().ai(); }
  Spawners& spawners() { return world().spawners(); }
  Actor activate(PoolId pool = kBot, Vec3 position = {}) {
    return *world().activate(pool, {.transform = {.position = position}});
  }

  LeafRules rules;

 private:
  MemoryLink link_{1};
  std::optional<Server> server_;
  Time now_{};
};

}  // namespace tidepool::testing
