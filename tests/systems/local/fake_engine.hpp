// An engine that draws nothing, keeps a record, and fails the test if it is called out of turn.
#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <functional>
#include <utility>

#include "tidepool/local_pools.hpp"

namespace tidepool::testing {

struct FakeObject {
  std::string asset{};
  ObjectKind kind = ObjectKind::actor;
  EffectSystem effect_system = EffectSystem::none;
  bool shown = false;
  bool destroyed = false;
};

class FakeEngine : public ObjectEngine {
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
    note("hide", object);
  }
  void destroy(EngineObject object) override {
    EXPECT_FALSE(at(object).shown);
    at(object).destroyed = true;
    note("destroy", object);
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

 protected:
  void note(std::string_view call, EngineObject object) {
    if (logs) log_ += (log_.empty() ? "" : " ") + std::string(call) + std::to_string(object);
    if (meanwhile) meanwhile(call, object);
  }

 private:
  std::string log_;
};

}  // namespace tidepool::testing
