// An actor on the server.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "tidepool/list.hpp"
#include "tidepool/schema.hpp"

namespace tidepool {

namespace detail {

struct Entity;
struct Internals;

/// The base of `Actor` and `Player`, which reads and writes their fields. It holds a pointer to the entity's storage
/// and the id that it expects there. Storage is reused but not freed, so a stale view finds another id and is harmless.
class EntityView {
 public:
  explicit EntityView(Entity& entity);
  EntityView(Entity& entity, ActorId id) : entity_(&entity), id_(id) {}

  /// Where it is stored, for `PerActor`: a small number that nothing else of its pool has before the tick ends. It is
  /// `kNoRow` after the tick in which it was deactivated.
  [[nodiscard]] std::uint32_t row() const;
  static constexpr std::uint32_t kNoRow = UINT32_MAX;

  /// Any declared field by name, for tools. Empty if there is none.
  [[nodiscard]] Value value(std::string_view field) const;
  /// False, as for `set`, if there is no such field or the value is of another type or out of range.
  bool set_value(std::string_view field, const Value& value) const;

 protected:
  /// Null after the tick in which the entity was deactivated.
  [[nodiscard]] Entity* readable() const;
  /// Null once it has been deactivated.
  [[nodiscard]] Entity* writable() const;
  [[nodiscard]] Value read(std::uint64_t key) const;
  bool write(std::uint64_t key, const Value& value) const;
  [[nodiscard]] ActorId entity_id() const { return id_; }
  template <class S>
  [[nodiscard]] ListRef<S> list_of(const Mapping<S>& kind) const {
    return {*entity_, id_, kind};
  }
  /// To `only`, or to all who see this entity if that is null.
  Result<void> send_event(std::uint64_t kind, const MemberValues& values, const PlayerId* only) const;

 private:
  friend Internals;
  Entity* entity_;
  ActorId id_;
};

}  // namespace detail

/// A pending call of `World::after` or `Actor::after`. Zero is null.
enum class TimerId : std::uint64_t {};

/// The world as one player saw it: its own pawn where it is now, and all else as of `tick`.
struct Sight {
  PlayerId player{};
  double tick = 0;
};

struct AttachOptions {
  std::string_view socket{};  ///< One of the parent's pool's sockets. Empty is the parent itself.
  Transform offset{};         ///< Relative to the socket.
  bool keep_world = false;    ///< Stay in place instead of taking `offset`.
  WithParent with_parent = WithParent::sleep;
};

/// A view of one activation of an actor, cheap to copy. Store its `id` rather than the view.
///
/// After the actor is deactivated, writes do nothing. Reads give its last state until the tick ends, and zeros after
/// that. Clients get each tick's writes together, so order within a tick does not matter to them.
class Actor : public detail::EntityView {
 public:
  using EntityView::EntityView;

  /// How deep a chain of attached actors may be.
  static constexpr int kMaxAttachDepth = 8;

  [[nodiscard]] ActorId id() const { return entity_id(); }
  [[nodiscard]] PoolId pool() const;
  [[nodiscard]] std::uint32_t index() const { return id().index(); }
  [[nodiscard]] bool active() const { return writable() != nullptr; }

  /// False if it was not active, which is harmless.
  bool deactivate(Cause cause = Cause::released) const;
  /// Why it was deactivated, if it was.
  [[nodiscard]] Cause cause() const;

  /// Seconds since activation.
  [[nodiscard]] double age() const;
  /// Seconds, as last set. Zero is for ever.
  [[nodiscard]] double lifespan() const;
  /// Restarts the clock. Zero or less is for ever. Time is rounded up to whole ticks. False if it is not active, or is
  /// a one-shot effect past its first tick, which clients end by their own clocks.
  bool set_lifespan(double seconds) const;
  /// Calls back in a later tick, unless the actor is deactivated first. Fails with `stale_id` or `limit_reached`.
  Result<TimerId> after(double seconds, std::function<void(Actor)> callback) const;

  /// The id of a deactivated actor reads as null. A `PlayerId` is kept even after its player has left.
  template <class T>
  [[nodiscard]] T get(Field<T> field) const {
    return detail::from_value<T>(read(field.key()));
  }
  /// False if nothing was written: the actor is not active, the field is another pool's, or the value is out of range
  /// and the field does not saturate. The last two are counted in `WorldStats`, and logged once for each field.
  template <class T>
  bool set(Field<T> field, const std::type_identity_t<T>& value) const {
    return write(field.key(), detail::to_value(value));
  }
  /// A fraction is not cut off silently: round it first.
  template <std::integral T>
  bool set(Field<T> field, std::floating_point auto value) const = delete;

  template <class S>
  [[nodiscard]] ListRef<S> list(const List<S>& kind) const {
    return list_of(kind);
  }

  /// Sends an event about this actor to the clients that see it at the end of this tick, even if it has just been
  /// deactivated. Fails as `World::send` does, or with `stale_id`.
  template <class S>
  Result<void> send(const ServerEvent<S>& kind, const std::type_identity_t<S>& event) const {
    return send_event(kind.key(), detail::ValuesOf(kind, event), nullptr);
  }
  /// The same, to one of those clients alone.
  template <class S>
  Result<void> send_to(PlayerId player, const ServerEvent<S>& kind, const std::type_identity_t<S>& event) const {
    return send_event(kind.key(), detail::ValuesOf(kind, event), &player);
  }

  /// In the world, attached or not. A rotation is normalised. As `set` does, each setter gives false and changes
  /// nothing if a number is not finite, or if an actor with no parent would be outside the world's bounds. To stop at
  /// the edge instead, give it `clamp_to(position, world.manifest().bounds)`.
  [[nodiscard]] Transform transform() const;
  [[nodiscard]] Vec3 position() const;
  [[nodiscard]] Quat rotation() const { return transform().rotation; }
  bool set_transform(const Transform& transform) const;
  bool set_position(Vec3 position) const;
  bool set_rotation(Quat rotation) const;
  /// As `set_transform`, but no client draws it on the way and no rewound query finds it there. A move of over
  /// `ServerSettings::teleport_distance` is a teleport by itself.
  bool teleport(const Transform& transform) const;
  /// As `set_position`, for a system that moves actors itself: it is never a teleport, and it stops at the bounds.
  void move_to(Vec3 position) const;
  /// Where clients that have had every tick take it to be, which is rounded. A step that collides with it must use
  /// this.
  [[nodiscard]] Vec3 replicated_position() const;
  /// Where a socket of its pool is in the world. An empty name is the actor itself. Fails with `stale_id`, or with
  /// `invalid_argument` for an unknown name.
  [[nodiscard]] Result<Transform> socket(std::string_view name) const;

  /// Metres a second. The world moves the actor by this at the start of each tick but that of its activation,
  /// as far as the world's bounds.
  /// A pawn under a movement rule or function is moved by that alone, whose next step gets the velocity.
  [[nodiscard]] Vec3 velocity() const;
  bool set_velocity(Vec3 velocity) const;
  /// Adds metres a second, as a blast does. A pawn under a movement rule or function gets them as `PawnState::momentum`
  /// and as a rise, on top of its own walk. Any other actor gets them as velocity.
  bool add_impulse(Vec3 impulse) const;
  /// Whether its velocity has been set since `clear_push`. A system that steers an actor clears this after setting the
  /// velocity itself, and so can tell when other code has knocked the actor back.
  [[nodiscard]] bool pushed() const;
  void clear_push() const;

  /// From now on it follows `parent` for no bytes, and stops any velocity. It is seen by whoever sees the parent. Its
  /// own visibility narrows that, but `owner` and `team` still ignore distance. Fails with `stale_id`, or
  /// `invalid_argument` for an unknown socket, a cycle, a chain that is too deep, an offset that is out of range, or
  /// `keep_world` under a scale of zero.
  Result<void> attach(ActorId parent, const AttachOptions& options = {}) const;
  /// It stays where it is.
  void detach() const;
  [[nodiscard]] std::optional<Actor> parent() const;
  /// Relative to the parent's socket; the same as `transform` when there is no parent.
  [[nodiscard]] Transform relative_transform() const;
  bool set_relative_transform(const Transform& transform) const;

  /// The owner gets the owner-only fields. When a player leaves, what it still owns is deactivated.
  [[nodiscard]] PlayerId owner() const;
  /// Null takes the owner away. False if the player has left.
  bool set_owner(PlayerId owner) const;
  /// Its own team if it has one, else its owner's.
  [[nodiscard]] Team team() const;
  void set_team(Team team) const;

  /// Starts as its pool's.
  [[nodiscard]] Visibility visibility() const;
  void set_visibility(Visibility visibility) const;
  /// Overrides for one player, at any distance and whatever the visibility. The last call for a player counts.
  void show_to(PlayerId player) const;
  void hide_from(PlayerId player) const;
  void clear_exception(PlayerId player) const;
  /// Hides it from whoever cannot see `source` now, as an effect must be that would give its source away.
  void hide_like(const Actor& source) const;
  /// Whether its visibility, and that of what it is attached to, let that team see it. Distance and the overrides for
  /// single players do not count.
  [[nodiscard]] bool visible_to(Team team) const;
  [[nodiscard]] bool shown_to(PlayerId player) const;
  [[nodiscard]] bool hidden_from(PlayerId player) const;
};

}  // namespace tidepool
