// Turns the changes in the `EntityTable` into the user's lifecycle events: activate, change and remove.
#pragma once

#include "client/mirror/entity_table.hpp"
#include "tidepool/events.hpp"

namespace tidepool::detail {

/// Each poll calls `begin_poll`, applies packets, and then calls `decide` and `report`. It also keeps the active actors
/// and players that the user can iterate over.
class EventEmitter {
 public:
  explicit EventEmitter(EntityTable& table) : table_(table) {}

  /// Lets go of the entities whose removal the last poll reported. Call it before anything new is applied.
  void begin_poll();
  /// Decides what comes and goes, after all that has been applied since the last call.
  void decide();
  /// Appends the events for that.
  void report(std::vector<Event>& events);
  /// Removes everything: `disconnected` or `sought`. For a seek, the world's fields go back to their initial values.
  void remove_all(Cause cause, std::vector<Event>& events);
  /// After `begin_poll`: forgets everything, with no events.
  void clear();
  /// After `begin_poll`: reports all that is active as if it had just come into view.
  void retell(std::vector<Event>& events);

  [[nodiscard]] std::span<const ActorView> actors(const Archetype& pool) const;
  [[nodiscard]] std::span<const PlayerView> players() const { return players_; }
  /// Null until the server has sent it.
  [[nodiscard]] const MirrorEntity* world() const { return world_; }

 private:
  struct Removal {
    MirrorEntity* entity;
    Cause cause;
  };

  void review_slot(ActorId id);
  /// Decides what is to be reported of one entity. False if later entities of its slot must wait.
  bool review(MirrorEntity& entity, bool first_in_line);
  [[nodiscard]] std::optional<Cause> removal_cause(MirrorEntity& entity) const;
  [[nodiscard]] bool too_late(const MirrorEntity& entity) const;
  [[nodiscard]] static Tick needed_until(const MirrorEntity& entity);
  void enlist(MirrorEntity& entity);
  void delist(MirrorEntity& entity);

  static void report_arrival(MirrorEntity& entity, std::vector<Event>& events);
  void report_change(MirrorEntity& entity, std::vector<Event>& events);
  void report_removal(const Removal& removal, std::vector<Event>& events);
  /// Brings `shown` up to date, and reports the differences if `events` is not null. True if there were any.
  static bool refresh(MirrorEntity& entity, std::vector<Event>* events, bool keep_owner_only = false);

  EntityTable& table_;
  std::vector<std::vector<ActorView>> actors_;
  std::vector<PlayerView> players_;
  MirrorEntity* world_ = nullptr;

  /// Entities whose removal, or the freeing of whose record, waits for the client to be complete through some tick.
  std::vector<ActorId> waiting_;
  std::vector<ActorId> to_forget_;
  Tick reviewed_complete_ = 0;
  std::vector<Removal> removals_, visits_;
  std::vector<MirrorEntity*> arrivals_, changed_;
};

}  // namespace tidepool::detail
