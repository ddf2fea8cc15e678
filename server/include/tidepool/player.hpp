// A player on the server. The world knows players but not connections: a player may have none.
#pragma once

#include <span>
#include <string>

#include "tidepool/actor.hpp"
#include "tidepool/token.hpp"

namespace tidepool {

struct SpectateOptions {
  bool until_pawn = true;  ///< It ends when the spectator next gets a pawn, as at a respawn.
};

/// A view of one player, cheap to copy. Store its `id` rather than the view. After the player has left, it behaves as
/// an `Actor` does after deactivation. Every client sees every player, but not its owner-only fields.
class Player : public detail::EntityView {
 public:
  using EntityView::EntityView;

  [[nodiscard]] PlayerId id() const { return PlayerId(entity_id().bits()); }
  [[nodiscard]] bool present() const { return writable() != nullptr; }

  /// Whether it has entered the present match. Until then its client is loading: it gets no state, its inputs and
  /// unreliable events are dropped, and its reliable events wait.
  [[nodiscard]] bool entered() const;

  /// Starts as the name that the client gave. Setting it fails, as `set` does, unless it is at most 63 bytes of UTF-8.
  [[nodiscard]] std::string name() const { return get(kPlayerName); }
  bool set_name(const std::string& name) const;
  [[nodiscard]] Team team() const { return get(kPlayerTeam); }
  void set_team(Team team) const;
  /// What its client brought to admission. Lasts while the player is present.
  [[nodiscard]] std::span<const std::uint8_t> payload() const;
  /// What the token of its latest join says. Null if it came with none. Lasts until the next tick.
  [[nodiscard]] const TokenClaims* token() const;

  /// The game's own data on the player, such as a profile from `PendingJoin::accept`. It is made at the first call, a
  /// call with another type replaces it, and it is destroyed after `on_leave`. Null once the player has left.
  template <class T>
  [[nodiscard]] T* local() const {
    detail::LocalData* data = local_data();
    return data != nullptr ? data->as<T>() : nullptr;
  }

  /// Whether it is from `World::add_player`.
  [[nodiscard]] bool is_bot() const { return get(detail::kPlayerIsBot); }
  /// Between `Rules::on_away` and `on_back`.
  [[nodiscard]] bool away() const { return get(kPlayerAway); }
  /// Smoothed, and right to 10 ms or a tenth. Zero for a bot.
  [[nodiscard]] Time round_trip() const { return std::chrono::milliseconds(get(detail::kPlayerRoundTripMs)); }
  /// The fraction of the last few hundred state packets that were lost, right to 0.015 or a third.
  [[nodiscard]] float loss() const { return static_cast<float>(get(detail::kPlayerLossPercent)) / 100; }

  /// As for an actor.
  template <class T>
  [[nodiscard]] T get(PlayerField<T> field) const {
    return detail::from_value<T>(read(field.key()));
  }
  template <class T>
  bool set(PlayerField<T> field, const std::type_identity_t<T>& value) const {
    return write(field.key(), detail::to_value(value));
  }
  template <std::integral T>
  bool set(PlayerField<T> field, std::floating_point auto value) const = delete;

  template <class S>
  [[nodiscard]] ListRef<S> list(const PlayerList<S>& kind) const {
    return list_of(kind);
  }

  /// Sends an event to its client, if it has one. Fails as `World::send` does, or with `stale_id`.
  template <class S>
  Result<void> send(const ServerEvent<S>& kind, const std::type_identity_t<S>& event) const {
    const PlayerId self = id();
    return send_event(kind.key(), detail::ValuesOf(kind, event), &self);
  }

  /// The player has no pawn again when the pawn is deactivated or gets another owner.
  [[nodiscard]] std::optional<Actor> pawn() const;
  /// Also makes the player the pawn's owner. False if either is stale, or the player has not `entered`.
  bool possess(const Actor& pawn) const;
  /// The player goes on owning it.
  void unpossess() const;

  /// Where its distances are measured from: its pawn, unless told otherwise. With nothing to follow it stays where it
  /// was, which at first is the middle of the world.
  [[nodiscard]] Vec3 viewpoint() const;
  /// False, as for `set`, if the position is not finite.
  bool view_from(Vec3 position) const;
  /// Until that actor is deactivated; then from its pawn again.
  void view_from(ActorId actor) const;
  void view_from_pawn() const;

  /// Its client gets what that player's does: the same actors, and their owner-only fields and lists. It keeps its own
  /// owner-only state too, and gets no event that is for that player alone. It ends when that player leaves, and with
  /// the match. False if either has left, they are the same, or this one has not `entered`.
  bool spectate(PlayerId target, const SpectateOptions& options = {}) const;
  void stop_spectating() const;
  /// Null if it has its own view.
  [[nodiscard]] PlayerId spectating() const { return get(kPlayerSpectating); }

  /// Gives a bot its input for the next tick, in which its pawn takes the same steps as a client's would. In a tick
  /// with none, it is idle. Fails with `stale_id`, with `refused` for a player that has a client, or with
  /// `invalid_argument` if the game has no such input or a member is out of its range.
  template <class S>
  Result<void> control(const Input<S>& kind, const std::type_identity_t<S>& input) const {
    return give_input(PoolId(kind.key()), detail::ValuesOf(kind, input));
  }

  /// What it sent for this tick, if anything. Each input is given in one tick only, and in order. One that is
  /// late is given late, and until then there is none.
  template <class S>
  [[nodiscard]] std::optional<S> input(const Input<S>& kind) const {
    const PoolId id(kind.key());
    if (!has_input(id)) return {};
    return kind.read([&](std::uint64_t key) { return read_input(id, key); });
  }

  /// What its client was drawing when it made the input of this tick, for `QueryFilter::as_seen`. In a tick with no
  /// input it is as far back as for the last one. It is never further back than `ServerSettings::max_rewind`.
  [[nodiscard]] Sight sight() const;
  /// The same for one kind, in a game that has several.
  template <class S>
  [[nodiscard]] Sight sight(const Input<S>& kind) const {
    return sight_for(PoolId(kind.key()));
  }

  /// Removes the player once the present callback returns. Its client is told `reason`.
  void kick(std::string reason) const;
  /// The same, but its client is told to join the server at `address`, with `token` if that is not empty. Fails with
  /// `stale_id`, or with `invalid_argument` for an address that is empty or too long, or a token that is not one.
  Result<void> transfer(std::string address, std::string token = {}) const;

 private:
  [[nodiscard]] detail::LocalData* local_data() const;
  Result<void> give_input(PoolId kind, const detail::MemberValues& values) const;
  [[nodiscard]] Sight sight_for(PoolId kind) const;
  [[nodiscard]] bool has_input(PoolId kind) const;
  [[nodiscard]] Value read_input(PoolId kind, std::uint64_t key) const;
};

}  // namespace tidepool
