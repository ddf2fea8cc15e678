// Everything visual, for a few lines: a client's actors, effects and character parts as objects of the engine.
//
//   tp::Scene scene(client, engine);
//   for (;;) { client.poll(now); scene.update(now); }
#pragma once

#include "tidepool/client.hpp"
#include "tidepool/local_pools.hpp"

namespace tidepool {

namespace detail {
class SceneSync;
}

struct Placement {
  Transform world{};     ///< With sockets where the manifest has them.
  Transform relative{};  ///< To the socket that it is attached to. The same as `world` if it is not attached.
  bool operator==(const Placement&) const = default;
};

/// What an engine implements for a scene. An object is attached, placed, rewound, shown and played in that order, as
/// far as each applies. `hide` also ends its playing and its attachment.
///
/// Each call may use the scene and read the client, but must not poll, update or destroy either.
class SceneEngine : public ObjectEngine {
 public:
  /// When it is first shown and whenever it has moved, always after its parent.
  virtual void place(EngineObject object, const Placement& placement) = 0;
  /// For an engine whose own sockets move, as on a skeleton. It replaces any earlier attachment. An empty `socket` is
  /// the parent itself.
  virtual void attach(EngineObject /*object*/, EngineObject /*parent*/, std::string_view /*socket*/) {}
  /// It stays where it is.
  virtual void detach(EngineObject /*object*/) {}
  /// For each part, before it is shown.
  virtual void set_collision(EngineObject /*part*/, PartCollision /*collision*/) {}
  virtual void rewind(EngineObject /*effect*/) {}
  /// Starts an effect `age` seconds in. One that is shown and not yet played must stand still.
  virtual void play(EngineObject /*effect*/, double /*age*/) {}
};

struct SceneOptions {
  std::uint32_t warm_per_update = 8;  ///< Objects that one `update` may create ahead of their use.
  /// An asset is warmed to the size of its pools and part classes in the manifest, but to no more than this, since a
  /// client sees only some of the world.
  std::uint32_t max_warm = 256;
  std::uint32_t max_local_effects = 10'000;
  /// The names of pools and part classes take the place of their assets, for the engine, the pools and `play`. So every
  /// pool gets objects, and the game file needs no assets.
  bool by_name = false;
};

/// An effect that only this client plays. Zero is null.
enum class LocalEffectId : std::uint64_t {};

struct LocalEffectOptions {
  Transform transform{};  ///< In the world, or relative to the socket if there is a parent.
  ActorId parent{};
  ItemId part{};              ///< One of the parent's parts, or null for the parent itself.
  std::string_view socket{};  ///< Of the parent's pool, or of the part's class.
  WithParent with_parent = WithParent::sleep;
  bool reset = false;  ///< Rewind the instance first.
  /// Seconds from the next `update`. Zero or less is until `stop`. Unset takes that of the manifest's pool.
  std::optional<double> lifespan{};
};

/// An object of the engine, and what it stands for.
struct SceneObject {
  EngineObject object = 0;
  ActorView actor{};  ///< For a part, its pawn. Its id is null for a local effect, and for a prediction.
  ItemId part{};
  LocalEffectId local_effect{};
  PredictionId prediction{};  ///< If it began as one.
};

struct SceneStats {
  std::size_t shown = 0;    ///< Actors, effects and parts that are in the scene now, with or without an object.
  std::size_t waiting = 0;  ///< Those that wait for their parent.
  std::size_t local_effects = 0;
  std::uint64_t effects_played = 0;  ///< Local ones too.
  std::uint64_t missing = 0;         ///< Times that something with an asset got no object, and went without.
};

/// Each activation takes an object from its asset's pool, and each removal returns it. What has no asset gets no
/// object. What is attached is shown only once its parent is. A `Prediction` takes an object at once, which the
/// server's actor then takes over.
///
/// It belongs to its client's thread. The client and the engine must outlive the scene, and the client must not be
/// moved meanwhile. A scene may be made at any time, and its first `update` takes up what the client has. It must not
/// be destroyed from inside its own calls.
class Scene {
 public:
  Scene(Client& client, SceneEngine& engine, const SceneOptions& options = {});
  /// With pools that outlive the scene, so that the next connection finds them warm. They must be of the same engine.
  Scene(Client& client, SceneEngine& engine, LocalPools& pools, const SceneOptions& options = {});
  Scene(Scene&& other) noexcept;
  Scene& operator=(Scene&& other) noexcept;
  /// Returns every object, and calls no observer.
  ~Scene();

  /// Call it once a frame, after `Client::poll` and `control`. It places everything at its `render_transform`, or as of
  /// `tick` if that is given; shows what has waited for its parent; ends local effects; and warms and shrinks the
  /// pools.
  void update(Time now, std::optional<double> tick = {});

  /// `declare` on them, at any time, overrides what the manifest says for an asset.
  [[nodiscard]] LocalPools& pools();
  [[nodiscard]] SceneStats stats() const;

  /// Each gives zero unless it is shown and has an object.
  [[nodiscard]] EngineObject object_of(ActorId actor) const;
  [[nodiscard]] EngineObject object_of(ItemId part) const;
  [[nodiscard]] EngineObject object_of(LocalEffectId effect) const;

  /// Plays an effect on this client alone, from the same pools, until its lifespan is over. Fails as
  /// `LocalPools::acquire` does, or with `stale_id` for a parent that is not in the mirror, `limit_reached`, or
  /// `invalid_argument` for an unknown socket or a lifespan that neither the options nor the manifest give.
  Result<LocalEffectId> play(std::string_view asset, const LocalEffectOptions& options = {});
  /// The same with the asset and lifespan of one of the manifest's pools of effects.
  Result<LocalEffectId> play(PoolId pool, const LocalEffectOptions& options = {});
  /// False if it is over already, which is harmless.
  bool stop(LocalEffectId effect);

  /// Just after an object is shown, and just before it is hidden.
  Subscription on_show(std::function<void(const SceneObject&)> callback);
  Subscription on_hide(std::function<void(const SceneObject&)> callback);
  /// When the server's actor takes over an object that is shown for a prediction.
  Subscription on_adopt(std::function<void(const SceneObject&)> callback);
  /// Once for each batch of changes to a pawn's parts in which an instance came or went, but not for a quiet clear or
  /// a pawn that is being removed. The view's `body_style` and `part_tags` are the new ones.
  Subscription on_parts_changed(std::function<void(ActorView)> callback);

 private:
  std::unique_ptr<detail::SceneSync> sync_;
};

}  // namespace tidepool
