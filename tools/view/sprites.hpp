// The window's `SceneEngine`. Its objects are records of what to draw, and where.
#pragma once

#include <map>

#include "tidepool/scene.hpp"
#include "tools/view/colour.hpp"

namespace tidepool::view {

/// How an object is drawn. The values are in drawing order.
enum class Form : std::uint8_t { thing, aura, ai, pawn, part, shot, burst };

/// What is drawn for a pool or a part class, guessed from the manifest.
struct Appearance {
  Form form = Form::thing;
  Colour colour = kInk;
  float radius = 0.3F;   ///< Metres.
  int corners = 4;       ///< The number of corners of its outline.
  double lifespan = 0;   ///< Seconds.
  std::string health{};  ///< The name of its integer field of health, if it has one.
  double full_health = 0;
  bool has_shape = false;
};

/// One thing to draw in this frame.
struct DrawItem {
  Appearance look{};
  Transform transform{};
  ActorView actor{};      ///< Its id is null for a part, and for a prediction.
  PlayerView player{};    ///< Set for a pawn.
  double age = 0;         ///< Seconds that an effect has played for.
  Vec3 offset{};          ///< A part's offset from its pawn.
  float host_radius = 0;  ///< The radius of what it is attached to.
};

class Sprites final : public SceneEngine {
 public:
  /// Call it with each new manifest.
  void learn(const Manifest& manifest);
  /// Call it before each poll.
  void set_time(Time now) { now_ = now; }
  /// Call it from `Scene::on_show`.
  void identify(const SceneObject& object) {
    sprite(object.object).actor = object.part ? ActorId() : object.actor.id();
  }

  /// Returns the scene's objects, and the actors whose pools have no asset, in drawing order.
  [[nodiscard]] std::vector<DrawItem> draw_items(const Client& client) const;
  [[nodiscard]] Appearance look_of(PoolId pool) const;

  EngineObject create(const ObjectDesc& desc) override;
  void show(EngineObject object) override { sprite(object).shown = true; }
  void hide(EngineObject object) override;
  void destroy(EngineObject object) override { unused_.push_back(object); }
  void place(EngineObject object, const Placement& placement) override { sprite(object).transform = placement.world; }
  void attach(EngineObject object, EngineObject parent, std::string_view socket) override;
  void detach(EngineObject object) override { sprite(object).parent = 0; }
  void play(EngineObject effect, double age) override;

 private:
  struct Sprite {
    std::string asset{};
    bool shown = false;
    Transform transform{};
    EngineObject parent = 0;
    ActorId actor{};
    std::optional<Time> began{};  ///< When the effect began to play.
  };

  Sprite& sprite(EngineObject object) { return sprites_[object - 1]; }
  [[nodiscard]] DrawItem draw_item_of(const Sprite& sprite, const Client& client) const;
  void add_assetless_items(const Client& client, std::vector<DrawItem>& draw_items) const;

  Time now_{};
  std::vector<Sprite> sprites_;
  std::vector<EngineObject> unused_;
  std::map<PoolId, Appearance> pool_looks_;
  std::map<std::string, Appearance> asset_looks_;
};

}  // namespace tidepool::view
