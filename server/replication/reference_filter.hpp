// Keeps a public reference, such as a player's pawn, from the clients that may not see its target. Otherwise its
// changes would tell them when a hidden actor dies and respawns.
//
// An entity that has such a reference goes to clients as copies of its shared part: one for each player whom the
// targets' audiences single out, and one for everyone else. Each copy has null for what its readers may not see. The
// entity keeps its copies until it ends, since going back to one item would be a sign in itself.
#pragma once

#include "server/replication/page_table.hpp"
#include "server/replication/replica.hpp"
#include "server/world/audience.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

/// Makes and updates those copies. The `InterestAssigner` puts them in pages.
class ReferenceFilter {
 public:
  ReferenceFilter(WorldState& world, PageTable& pages, Replicas& replicas)
      : world_(world), pages_(pages), replicas_(replicas) {}

  /// Where the pool's public references are among its words. A parent and a list's holder are not among them.
  std::span<const std::uint32_t> references_of(const Archetype& pool);

  /// Call it for each entity that changed in this tick, before any is relisted.
  void note_change(const Entity& entity, const Replica& replica);
  /// Call it once after those. It adds the unchanged entities whose copies may be out of date.
  void find_affected(std::vector<const Entity*>& to_relist);

  [[nodiscard]] bool is_present(PlayerId player) const { return world_.find_player(player) != nullptr; }
  [[nodiscard]] bool needs_copies(const Entity& entity, const Replica& replica);
  /// Brings its copies up to date, and makes any that are missing. `shown` are players that need one in any case.
  void update_copies(const Entity& entity, Replica& replica, std::span<const PlayerId> shown, Tick now);

 private:
  /// Null unless it is active, or was restricted and has ended in this tick.
  [[nodiscard]] const Entity* find_target(Word reference) const;
  void find_readers(const Entity& entity, std::span<const PlayerId> shown);
  void update_copy(Replica::Copy& copy, const Entity& entity, const KeyedItem& exact, Tick now);

  WorldState& world_;
  PageTable& pages_;
  Replicas& replicas_;
  std::vector<std::vector<std::uint32_t>> references_;  ///< By pool number.
  std::vector<const Entity*> ended_;                    ///< Restricted actors that have ended in this tick.
  Tick ended_tick_ = 0;
  bool any_copies_ = false;
  bool dirty_ = false;
  std::vector<Audience> audiences_;  ///< Of the targets of the entity that is being updated.
  std::vector<PlayerId> readers_;
  std::vector<Word> words_;
};

}  // namespace tidepool::detail
