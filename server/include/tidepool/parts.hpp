// Character parts on the server: a replicated list on each pawn. Nothing is spawned here.
#pragma once

#include <vector>

#include "tidepool/world.hpp"

namespace tidepool {

namespace detail {
class PartSystem;
}

/// One of the parts that a player wants. Zero is null.
enum class WantedPartId : std::uint64_t {};

/// Whether observers, here and on clients, are called when a pawn's parts are cleared. The parts go either way.
enum class Observers : std::uint8_t { tell, skip };

/// For the actors of pools that have `parts`. A stale id is harmless.
class Parts {
 public:
  struct Entry {
    ItemId id;
    CharacterPart part;
  };

  explicit Parts(detail::PartSystem& system) : system_(system) {}
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;

  /// Until the pawn is deactivated. Fails with `stale_id`, `limit_reached` (`limits::kMaxParts`), or `invalid_argument`
  /// for an unknown class or socket or a pool that has no parts.
  Result<ItemId> add(ActorId pawn, const CharacterPart& part);
  /// Clients destroy the part's instance and spawn another. Fails as `add` does.
  Result<void> change(ItemId id, const CharacterPart& part);
  bool remove(ItemId id);
  /// Those that its player wants go too, until it is next possessed.
  void clear(ActorId pawn, Observers observers = Observers::tell);

  /// Oldest first.
  [[nodiscard]] std::vector<Entry> of(ActorId pawn) const;
  /// The tags of all its parts; with a prefix, only those at or below it.
  [[nodiscard]] TagSet tags(ActorId pawn, std::string_view prefix = {}) const;
  [[nodiscard]] std::string_view body_style(ActorId pawn) const;
  /// Once, late in the tick, for each active pawn on which clients will spawn or destroy an instance.
  Subscription on_change(std::function<void(Actor)> callback);

  /// A part that moves to each pawn that the player possesses, now and until it leaves. On a pawn whose pool lacks the
  /// socket, it is attached to the pawn itself. Fails as `add` does, or if no pool with parts has the socket.
  Result<WantedPartId> want(PlayerId player, const CharacterPart& part);
  bool unwant(PlayerId player, WantedPartId id);
  void unwant_all(PlayerId player);
  /// The wanted part's item on the player's pawn. Null if there is none.
  [[nodiscard]] ItemId worn(PlayerId player, WantedPartId id) const;

 private:
  detail::PartSystem& system_;
};

}  // namespace tidepool
