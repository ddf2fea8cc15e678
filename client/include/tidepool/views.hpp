// What a client reads its mirror through.
#pragma once

#include <optional>
#include <string_view>

#include "tidepool/schema.hpp"

namespace tidepool {

namespace detail {

struct MirrorLife;

/// What views of actors, players and the world's own fields have in common.
class MirrorView {
 public:
  MirrorView() = default;
  explicit MirrorView(const MirrorLife* life);

  /// Any declared field by name, for tools. Empty if there is none.
  [[nodiscard]] Value value(std::string_view field) const;
  /// The newest tick as of which its public state is known to be the server's.
  [[nodiscard]] Tick confirmed_tick() const;

 protected:
  /// Null if the view has outlived what it showed.
  [[nodiscard]] const MirrorLife* life() const;
  [[nodiscard]] Value read(std::uint64_t key) const;
  [[nodiscard]] ActorId life_id() const { return id_; }

 private:
  const MirrorLife* life_ = nullptr;
  ActorId id_;
};

}  // namespace detail

/// One life of one actor, cheap to copy. It lasts until the next `Client::poll`, even if the actor was removed in this
/// one; store its `id` instead. Kept longer, it reads that life or zeros, and must not outlive the client.
class ActorView : public detail::MirrorView {
 public:
  using MirrorView::MirrorView;

  [[nodiscard]] ActorId id() const { return life_id(); }
  [[nodiscard]] PoolId pool() const;
  [[nodiscard]] std::string_view pool_name() const;
  [[nodiscard]] std::string_view asset() const;

  /// False once it has been removed.
  [[nodiscard]] bool active() const;
  /// True if this client saw it begin, false if it came into view.
  [[nodiscard]] bool spawned() const;
  [[nodiscard]] Timestamp born() const;
  /// Seconds from its activation on the server to `Client::tick`.
  [[nodiscard]] double age() const;

  /// An owner-only field of another's actor has its initial value. A reference is null unless its target is in the
  /// mirror.
  template <class T>
  [[nodiscard]] T get(Field<T> field) const {
    return detail::from_value<T>(read(field.key()));
  }
  [[nodiscard]] PlayerId owner() const;

  /// In the world, at `Client::tick`.
  [[nodiscard]] Transform transform() const;
  /// At any tick, or between two. It is within the game's precision at `confirmed_tick`, and at earlier ticks whose
  /// packets all came, as far back as `ClientOptions::history`. Before that it is the oldest known; after it, it goes
  /// on along its line for `ClientOptions::max_extrapolation` and then stands. Scale is always the newest.
  /// For an attached actor the precision is that of its offset, to which its parent's errors add.
  [[nodiscard]] Transform transform_at(double tick) const;
  /// Metres a second along its line, relative to any parent. An estimate, unless the server gave it a velocity.
  [[nodiscard]] Vec3 velocity() const;

  /// True from its attachment on, though the parent may not be in the mirror yet. Until it is, `transform` can give
  /// only the relative one; `parent_field` changes when it comes.
  [[nodiscard]] bool attached() const;
  [[nodiscard]] std::optional<ActorView> parent() const;
  /// Empty if it is attached to the parent itself, or not at all.
  [[nodiscard]] std::string_view socket() const;
  /// Relative to the parent's socket; the same as `transform_at` when it is not attached.
  [[nodiscard]] Transform relative_transform_at(double tick) const;
};

/// One player. It lasts as an `ActorView` does.
class PlayerView : public detail::MirrorView {
 public:
  using MirrorView::MirrorView;

  [[nodiscard]] PlayerId id() const { return PlayerId(life_id().bits()); }
  [[nodiscard]] std::string name() const { return get(kPlayerName); }
  [[nodiscard]] Team team() const { return get(kPlayerTeam); }
  /// Nothing if it has none, or the pawn is not in the mirror.
  [[nodiscard]] std::optional<ActorView> pawn() const;

  template <class T>
  [[nodiscard]] T get(PlayerField<T> field) const {
    return detail::from_value<T>(read(field.key()));
  }
};

}  // namespace tidepool
