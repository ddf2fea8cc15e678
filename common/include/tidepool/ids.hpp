// The ids of actors, players, items and pools. All are safe to store, compare and hash, and zero is null.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <string_view>

namespace tidepool {

/// Names one actor, the same on the server and on every client. It never names a later activation of the same slot.
class ActorId {
 public:
  static constexpr int kGenerationBits = 28;
  static constexpr int kIndexBits = 24;
  static constexpr int kPoolBits = 12;
  /// Generations run from 1 to this, and then start again at 1.
  static constexpr std::uint32_t kMaxGeneration = (1U << kGenerationBits) - 1;

  constexpr ActorId() = default;
  constexpr explicit ActorId(std::uint64_t bits) : bits_(bits) {}
  constexpr ActorId(std::uint32_t pool_number, std::uint32_t index, std::uint32_t generation)
      : bits_((std::uint64_t{pool_number} << kIndexBits | index) << kGenerationBits | generation) {}

  [[nodiscard]] constexpr std::uint64_t bits() const { return bits_; }
  /// The pool's number on the wire. Ask the actor for its `pool()` to compare with a `PoolId`.
  [[nodiscard]] constexpr std::uint32_t pool_number() const {
    return static_cast<std::uint32_t>(bits_ >> (kIndexBits + kGenerationBits));
  }
  /// The slot in its pool.
  [[nodiscard]] constexpr std::uint32_t index() const {
    return static_cast<std::uint32_t>(bits_ >> kGenerationBits) & ((1U << kIndexBits) - 1);
  }
  /// Which activation of that slot.
  [[nodiscard]] constexpr std::uint32_t generation() const {
    return static_cast<std::uint32_t>(bits_) & kMaxGeneration;
  }

  constexpr explicit operator bool() const { return bits_ != 0; }
  constexpr auto operator<=>(const ActorId&) const = default;

 private:
  std::uint64_t bits_ = 0;
};

/// Names one player from joining to leaving, the same on the server and on every client. A player who leaves and joins
/// again gets a new id. A client that resumes its session, or takes over a player who is still present, keeps the id.
class PlayerId {
 public:
  constexpr PlayerId() = default;
  constexpr explicit PlayerId(std::uint64_t bits) : bits_(bits) {}

  [[nodiscard]] constexpr std::uint64_t bits() const { return bits_; }
  /// A small number that no other present player has. A later player may get it again.
  [[nodiscard]] constexpr std::uint32_t index() const { return ActorId(bits_).index(); }

  constexpr explicit operator bool() const { return bits_ != 0; }
  constexpr auto operator<=>(const PlayerId&) const = default;

 private:
  std::uint64_t bits_ = 0;
};

/// One item of a replicated list, the same on the server and on every client. It never names a later item.
class ItemId {
 public:
  constexpr ItemId() = default;
  constexpr explicit ItemId(std::uint64_t bits) : bits_(bits) {}

  [[nodiscard]] constexpr std::uint64_t bits() const { return bits_; }

  constexpr explicit operator bool() const { return bits_ != 0; }
  constexpr auto operator<=>(const ItemId&) const = default;

 private:
  std::uint64_t bits_ = 0;
};

namespace detail {
/// FNV-1a. Handles are hashes of names, so they hold for any server that declares those names, in any order.
constexpr std::uint64_t hash_name(std::string_view name, std::uint64_t seed = 0xcbf29ce484222325) {
  for (const char letter : name) seed = (seed ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return (seed ^ 0xff) * 0x100000001b3;
}
}  // namespace detail

/// A pool, by name. `Schema::pool` gives one whose name is checked at load or at the handshake.
class PoolId {
 public:
  constexpr PoolId() = default;
  constexpr explicit PoolId(std::string_view name) : key_(detail::hash_name(name)) {}
  constexpr explicit PoolId(std::uint64_t key) : key_(key) {}

  [[nodiscard]] constexpr std::uint64_t key() const { return key_; }

  constexpr explicit operator bool() const { return key_ != 0; }
  constexpr auto operator<=>(const PoolId&) const = default;

 private:
  std::uint64_t key_ = 0;
};

/// Players with the same number are a team. Zero is no team.
using Team = std::uint8_t;

/// Why an actor was removed. The numbers are stable.
enum class Cause : std::uint8_t {
  released = 0,       ///< The game deactivated it and gave no cause.
  expired = 1,        ///< Its lifespan ended.
  recycled = 2,       ///< Its pool was full and took it, as the oldest, for a new activation.
  cleared = 3,        ///< Its pool was cleared or rebuilt.
  parent_slept = 4,   ///< It was attached to an actor that was deactivated.
  owner_left = 5,     ///< The player that owned it left.
  hit = 6,            ///< A projectile met an actor.
  blocked = 7,        ///< A projectile met the level.
  killed = 8,         ///< It died, under the stock death rule.
  out_of_view = 16,   ///< Client only: this client may not see it any more. It may come back, with the same id.
  missed = 17,        ///< Client only: it went while this client was further behind than the server's history.
  disconnected = 18,  ///< Client only: the connection ended.
  withdrawn = 19,     ///< Of a prediction only: the server made no such actor.
  sought = 20,        ///< Client only: a replay has gone to another time.
  first_of_game = 32,
};

/// A cause of the game's own, numbered from 0 to 223.
constexpr Cause game_cause(std::uint8_t number) {
  return static_cast<Cause>(static_cast<int>(Cause::first_of_game) + (number < 223 ? number : 223));
}

/// The enumerator's name, or "game" for a cause of the game's own.
std::string_view to_string(Cause cause);

}  // namespace tidepool

template <>
struct std::hash<tidepool::ActorId> {
  std::size_t operator()(tidepool::ActorId id) const noexcept { return std::hash<std::uint64_t>{}(id.bits()); }
};

template <>
struct std::hash<tidepool::PlayerId> {
  std::size_t operator()(tidepool::PlayerId id) const noexcept { return std::hash<std::uint64_t>{}(id.bits()); }
};

template <>
struct std::hash<tidepool::PoolId> {
  std::size_t operator()(tidepool::PoolId id) const noexcept { return std::hash<std::uint64_t>{}(id.key()); }
};

template <>
struct std::hash<tidepool::ItemId> {
  std::size_t operator()(tidepool::ItemId id) const noexcept { return std::hash<std::uint64_t>{}(id.bits()); }
};
