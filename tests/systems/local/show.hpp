// The scenarios' game with effects and parts, and one client that has a scene.
#pragma once

#include "tests/scenario/game.hpp"
#include "tests/systems/local/fake_engine.hpp"
#include "tidepool/effects.hpp"
#include "tidepool/parts.hpp"

namespace tidepool::testing {

class Show : public Scenario {
 protected:
  Show();

  /// Joins the client, and gives it a scene that warms nothing ahead unless `options` say so.
  void watch(const LinkFaults& faults = {}, const SceneOptions& options = {.warm_per_update = 0});
  /// Steps, and after each poll updates the scene as of the newest tick.
  void frames(int count = 1);
  /// Does `change` in a tick of its own, and returns the packets, which the client does not get. Nor does it get any
  /// other from now until `reopen`.
  std::vector<Bytes> withhold(const std::function<void()>& change);
  void reopen() { seat->loses = {}; }

  ItemId wear(const Actor& wearer, const CharacterPart& what) { return *world().parts().add(wearer.id(), what); }
  /// It must have one.
  template <class Id>
  FakeObject& object(Id id) {
    return engine.at(scene->object_of(id));
  }

  PoolId hero = schema.pool("Hero", {.asset = "/Game/Hero",
                                     .size = 4,
                                     .sockets = {{"head", {.position = {0, 0, 2}}}, {"hand", {.position = {0, 1, 1}}}},
                                     .parts = true});
  PoolId spark = schema.pool("Spark", {.kind = PoolKind::effect,
                                       .effect_system = EffectSystem::niagara,
                                       .asset = "/Game/Spark",
                                       .size = 8,
                                       .max = 5000,
                                       .lifespan = 1});
  PoolId aura = schema.pool("Aura", {.kind = PoolKind::effect, .asset = "/Game/Aura", .size = 2});

  FakeEngine engine;
  Seat* seat = nullptr;
  std::optional<Scene> scene;
  int part_notices = 0;
};

}  // namespace tidepool::testing
