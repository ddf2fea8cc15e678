// The scenarios' game with lists, events, effects and parts, and a log of what a client hears of them.
#pragma once

#include <gmock/gmock.h>

#include "tests/scenario/game.hpp"
#include "tidepool/effects.hpp"
#include "tidepool/parts.hpp"

namespace tidepool::testing {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Log = std::vector<std::string>;

struct Thing {
  int value = 0;
  ActorId target{};
  bool operator==(const Thing&) const = default;
};

class Replicated : public Scenario {
 protected:
  Replicated();

  /// Logs what the client hears from then on: "+Hero", "things added 1 2 of 2", "note 5", "-Hero".
  Log& listen(Seat& seat);
  /// What has been logged since the last call.
  static Log take(Log& log) { return std::exchange(log, {}); }
  /// Sorted.
  static std::vector<int> values(std::span<const ItemView> items);

  static Members<Thing> members() { return {{&Thing::value, "value", {.max = 100'000}}, {&Thing::target, "target"}}; }

  PoolId hero =
      schema.pool("Hero", {.size = 4, .sockets = {{"head", {{0, 0, 2}}}, {"hand", {{0, 1, 1}}}}, .parts = true});
  PoolId ghost = schema.pool("Ghost", {.size = 1, .max = 1, .parts = true});
  PoolId spark = schema.pool(
      "Spark",
      {.kind = PoolKind::effect, .effect_system = EffectSystem::niagara, .size = 8, .max = 5000, .lifespan = 1});
  List<Thing> things = schema.list<Thing>(hero, "things", members(), {.max = 10'000});
  List<Thing> pocket = schema.list<Thing>(hero, "pocket", members(), {.max = 3, .owner_only = true});
  List<Thing> haunts = schema.list<Thing>(ghost, "haunts", members());
  WorldList<Thing> board = schema.world_list<Thing>("board", members(), {.max = 10'000});
  PlayerList<Thing> bank = schema.player_list<Thing>("bank", members(), {.owner_only = true});
  ServerEvent<Thing> note = schema.server_event<Thing>("note", members());
  ServerEvent<Thing> blip = schema.server_event<Thing>("blip", members(), {.reliable = false});
  ClientEvent<Thing> order = schema.client_event<Thing>("order", members(), {.rate = 5});
  ClientEvent<Thing> wave = schema.client_event<Thing>("wave", members(), {.reliable = false, .rate = 30});

 private:
  std::deque<Log> logs_;
};

}  // namespace tidepool::testing
