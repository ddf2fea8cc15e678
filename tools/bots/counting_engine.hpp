// An engine with nothing to draw on, which counts what a scene asks of it.
#pragma once

#include "tidepool/scene.hpp"

namespace tidepool::apps {

class CountingEngine final : public SceneEngine {
 public:
  struct Counts {
    std::uint64_t created = 0;
    std::uint64_t shown = 0;  ///< How many times an object was shown.
    std::uint64_t effects_played = 0;
    std::uint64_t parts_shown = 0;
  };

  [[nodiscard]] const Counts& counts() const { return counts_; }

  /// The lowest bit of a handle is set for a part.
  EngineObject create(const ObjectDesc& desc) override {
    return ++counts_.created * 2 + (desc.kind == ObjectKind::part ? 1 : 0);
  }
  void show(EngineObject object) override {
    ++counts_.shown;
    counts_.parts_shown += object % 2;
  }
  void play(EngineObject /*effect*/, double /*age*/) override { ++counts_.effects_played; }
  void hide(EngineObject /*object*/) override {}
  void destroy(EngineObject /*object*/) override {}
  void place(EngineObject /*object*/, const Placement& /*placement*/) override {}

 private:
  Counts counts_;
};

}  // namespace tidepool::apps
