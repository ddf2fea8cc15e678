// Everything that a client knows of one entity.
#pragma once

#include "client/mirror/motion_history.hpp"
#include "common/snapshot/array_mirror.hpp"
#include "tidepool/views.hpp"

namespace tidepool::detail {

class EntityTable;
struct MirrorList;

/// The limit of a walk up a chain of attached actors, since late packets can make a cycle for a moment.
inline constexpr int kMaxAncestors = 16;

/// What the arrays have said of whether an entity still exists.
enum class Fate : std::uint8_t {
  alive,   ///< It may have left the view, but is not known to have ended.
  missed,  ///< It went from an array, and the client was too far behind to learn why.
  ended,   ///< It was deactivated, at `ended_at` and for `cause`. This is final.
};

/// Where an entity is in the user's view. It goes through these in order, once for each time that it is in view. One
/// that comes and goes within a poll skips `active`, and one that is too late to show goes back to `absent`.
enum class Presence : std::uint8_t {
  absent,
  arriving,  ///< It has come into view, and its activation is still to be reported.
  active,
  leaving,  ///< Its removal is among this poll's events.
};

/// Whether the user has been told of an entity.
enum class Announcement : std::uint8_t {
  never,     ///< It has never been activated on this client.
  withheld,  ///< It has, but its latest activation is not yet queued, or it is an item that its list does not show.
  made,
};

/// Whether all of an actor's lists have arrived.
enum class ListSync : std::uint8_t {
  incomplete,
  awaited,  ///< `ListTable` checks in each poll, and reports when they have.
  complete,
};

/// The part of a `MirrorEntity` that is reset when the record is reused. The rest keeps its allocations.
struct EntityState {
  ActorId id{};
  const Archetype* archetype = nullptr;
  std::shared_ptr<const std::string> asset{};
  EntityTable* table = nullptr;
  MirrorEntity* next_in_slot = nullptr;  ///< The next generation of its slot that the client knows of.

  // What the arrays have said.
  Tick born = 0;
  std::array<Tick, 2> state_ticks{};  ///< The tick of the newest update of each `Part`. Zero if there has been none.
  Tick confirmed = 0;                 ///< Arrays that have stopped listing it confirmed its state through this tick.
  Tick absent_by = 0;                 ///< The last tick at which it is known to have left an array.
  Tick listed_at = 0;
  Tick ended_at = 0;
  Tick expiry = 0;  ///< When it ends, if it is a one-shot effect.
  /// Its lists are whole once the client is complete through this tick. For a player, those are its pawn's lists.
  Tick lists_due = 0;
  int owner_only_sources = 0;   ///< How many arrays list its owner-only part.
  Tick owner_only_left_at = 0;  ///< When the last of those stopped listing it.
  bool owner_only_ended = false;
  Fate fate = Fate::alive;
  Cause cause = Cause::released;
  bool spawned = false;  ///< It was activated in view, and did not merely come into view.
  bool words_changed = false;

  // What the user has been told.
  Presence presence = Presence::absent;
  Announcement announcement = Announcement::never;
  ListSync list_sync = ListSync::incomplete;
  bool retired = false;        ///< Its end, or a later entity of its slot, was reported, so it is never shown again.
  MirrorList* list = nullptr;  ///< The list that it is in, if it is an active item.
  std::uint32_t place = 0;     ///< Its index among its pool's actors or its list's items, while it is active.

  // The work queues that it is in, so that it is in each only once.
  bool touched = false;  ///< To be reviewed in this poll.
  bool waiting = false;  ///< To be reviewed when the client is complete far enough.
  bool delayed = false;  ///< To be reviewed in the next poll, because an update waits for the render time.

  PredictionId prediction{};
  const Transform* drawn = nullptr;  ///< Its predicted transform, or null if it is not predicted.

  [[nodiscard]] bool ended() const { return fate == Fate::ended; }
  [[nodiscard]] Tick gone_at() const { return ended() ? ended_at : absent_by; }
  [[nodiscard]] bool arriving() const { return presence == Presence::arriving; }
  [[nodiscard]] bool active() const { return presence == Presence::active; }
  [[nodiscard]] bool leaving() const { return presence == Presence::leaving; }
  [[nodiscard]] bool was_active() const { return announcement != Announcement::never; }
  [[nodiscard]] bool announced() const { return announcement == Announcement::made; }
  void invalidate_lists() {
    if (list_sync == ListSync::complete) list_sync = ListSync::incomplete;
  }
};

/// Where an entity was in the world in the ticks before its last change of parent or socket.
struct Trail {
  /// Bounds the work of one change, however long a history the client asks for.
  static constexpr Tick kMaxTicks = 1024;

  Tick first = 0;
  Tick end = 0;                     ///< The tick of that change.
  bool teleported = false;          ///< It was a teleport.
  std::vector<Transform> places{};  ///< One a tick from `first`, as far as they are known.
};

/// What one part of a row was until a change that the user has not been told of yet.
struct FormerWords {
  Tick until = 0;
  std::vector<Word> words{};
};

/// One entity's record in the `EntityTable`: its fields, its recent motion, and what the user has been told of it.
struct MirrorEntity : ObserverData, EntityState {
  std::vector<const ArrayMirror*> sources;  ///< The arrays that list its shared part.
  std::vector<Word> latest;                 ///< The whole row, as the arrays have it.
  std::vector<Word> shown;                  ///< The whole row as the user reads it, with references resolved.
  std::array<Ring<FormerWords>, 2> former;  ///< Of each `Part`, oldest first.
  MotionHistory motion;
  Trail trail;
  mutable LocalData local;  ///< The user's own data, if it is a list's item.

  [[nodiscard]] Tick state_tick(Part part) const { return state_ticks[static_cast<std::size_t>(part)]; }
};

}  // namespace tidepool::detail
