// An engine that draws nothing, keeps a record, and fails the test if it is called out of turn.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <utility>

#include "tidepool/scene.hpp"

namespace tidepool::testing {

struct FakeObject {
  std::string asset{};
  ObjectKind kind = ObjectKind::actor;
  EffectSystem effect_system = EffectSystem::none;
  bool shown = false;
  bool destroyed = false;
  Placement placement{};
  EngineObject parent = 0;
  int children = 0;
  std::string socket{};
  PartCollision collision = PartCollision::none;
  std::optional<double> played_at{};  ///< Its age then.
};

class FakeEngine : public SceneEngine {
 public:
  EngineObject create(const ObjectDesc& desc) override {
    if (desc.asset == missing_asset) return 0;
    objects.push_back({std::string(desc.asset), desc.kind, desc.effect_system});
    const EngineObject object = objects.size();
    note("create", object);
    return object;
  }
  void show(EngineObject object) override {
    EXPECT_FALSE(std::exchange(at(object).shown, true));
    note("show", object);
  }
  void hide(EngineObject object) override {
    EXPECT_TRUE(std::exchange(at(object).shown, false));
    EXPECT_EQ(at(object).children, 0);
    unhook(object);
    at(object).played_at.reset();
    note("hide", object);
  }
  void destroy(EngineObject object) override {
    EXPECT_FALSE(at(object).shown);
    at(object).destroyed = true;
    note("destroy", object);
  }
  void place(EngineObject object, const Placement& placement) override {
    at(object).placement = placement;
    note("place", object);
  }
  void attach(EngineObject object, EngineObject parent, std::string_view socket) override {
    EXPECT_TRUE(at(parent).shown);
    unhook(object);
    ++at(parent).children;
    at(object).parent = parent;
    at(object).socket = socket;
    note("attach", object);
  }
  void detach(EngineObject object) override {
    EXPECT_NE(at(object).parent, 0);
    unhook(object);
    note("detach", object);
  }
  void set_collision(EngineObject part, PartCollision collision) override { at(part).collision = collision; }
  void rewind(EngineObject effect) override { note("rewind", effect); }
  void play(EngineObject effect, double age) override {
    EXPECT_TRUE(at(effect).shown);
    EXPECT_FALSE(std::exchange(at(effect).played_at, age));
    note("play", effect);
  }

  FakeObject& at(EngineObject object) {
    FakeObject& found = objects.at(object - 1);
    EXPECT_FALSE(found.destroyed) << "object " << object;
    return found;
  }
  /// The calls since this was last asked, such as "create1 show1".
  std::string calls() { return std::exchange(log_, {}); }
  [[nodiscard]] std::size_t alive() const {
    return static_cast<std::size_t>(std::ranges::count(objects, false, &FakeObject::destroyed));
  }

  std::deque<FakeObject> objects;
  std::string missing_asset;
  bool logs = true;
  /// Called from inside each call, with its name.
  std::function<void(std::string_view, EngineObject)> meanwhile;

 private:
  void unhook(EngineObject object) {
    if (const EngineObject parent = std::exchange(at(object).parent, 0); parent != 0) --at(parent).children;
  }
  void note(std::string_view call, EngineObject object) {
    if (logs) log_ += (log_.empty() ? "" : " ") + std::string(call) + std::to_string(object);
    if (meanwhile) meanwhile(call, object);
  }

  std::string log_;
};

}  // namespace tidepool::testing
