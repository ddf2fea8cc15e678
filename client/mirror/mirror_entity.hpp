// Everything that a client knows of one life.
#pragma once

#include "client/mirror/motion_history.hpp"
#include "common/snapshot/array_mirror.hpp"
#include "tidepool/views.hpp"

namespace tidepool::detail {

class EntityTable;
struct MirrorList;

/// Where a walk up a chain of attached actors gives up: late news can make a cycle for a moment.
inline constexpr int kMaxAncestors = 16;

/// The part of a life's record that starts again from zero. The rest keeps its memory for the next life.
struct EntityState {
  ActorId id{};
  const Archetype* archetype = nullptr;
  std::shared_ptr<const std::string> asset{};
  EntityTable* table = nullptr;
  MirrorEntity* next_life = nullptr;  ///< The next generation of its slot that the client knows of.

  // What the arrays have said.
  Tick born = 0;
  std::array<Tick, 2> state_ticks{};  ///< Of the newest news of each `Part`. Zero if there has been none.
  Tick confirmed = 0;                 ///< By arrays that list it no more.
  Tick absent_by = 0;                 ///< The last tick at which it is known to have left an array.
  Tick listed_at = 0;
  Tick ended_at = 0;
  Tick expiry = 0;  ///< Of a one-shot.
  /// Its lists are whole once the client is complete through this tick. For a player: those of its pawn.
  Tick lists_due = 0;
  int secret_sources = 0;
  Tick secrets_went = 0;  ///< When the last of those stopped listing it.
  Cause cause = Cause::released;
  bool spawned = false;
  bool ended = false;
  bool secret_ended = false;
  bool missed = false;  ///< It went from an array and the client does not know how.
  bool words_changed = false;

  // What the user has been told.
  bool unreported = false;  ///< It has come into view, and its activation is still to be reported.
  bool active = false;
  bool was_active = false;
  bool announced = false;  ///< The event that began its last stay, or added the item, has been queued.
  bool lists_complete = false;
  bool awaits_lists = false;
  MirrorList* list = nullptr;  ///< Of an item, while active.
  bool over = false;           ///< It has ended or been overtaken, and will not be reported again.
  bool leaving = false;        ///< Its removal is among this poll's events.
  bool touched = false;        ///< Its slot is due to be looked at in this poll.
  bool waiting = false;        ///< It is to be looked at again when the client is complete far enough.
  bool delayed = false;        ///< Some news of it waits for the render time.
  std::uint32_t place = 0;     ///< Among its pool's actors or its list's items, while active.

  PredictionId prediction{};
  const Transform* drawn = nullptr;  ///< Where prediction has it, if it has.
};

/// Where a life was in the world in the ticks before its last change of parent or socket.
struct Trail {
  /// Bounds the work of one change, however long a history the client asks for.
  static constexpr Tick kMaxTicks = 1024;

  Tick first = 0;
  Tick end = 0;                     ///< The tick of that change.
  bool jumped = false;              ///< It was a teleport.
  std::vector<Transform> places{};  ///< One a tick from `first`, as far as they are known.
};

/// What one part of a row was until a change that the user has not been told of yet.
struct FormerWords {
  Tick until = 0;
  std::vector<Word> words{};
};

struct MirrorEntity : Attachment, EntityState {
  std::vector<const ArrayMirror*> sources;  ///< The arrays that list its shared part.
  std::vector<Word> latest;                 ///< The whole row, as the arrays have it.
  std::vector<Word> shown;                  ///< The whole row as the user reads it, with references resolved.
  std::array<Ring<FormerWords>, 2> former;  ///< Of each `Part`, oldest first.
  MotionHistory motion;
  Trail trail;
  mutable LocalData local;  ///< The user's, on an item.

  [[nodiscard]] Tick state_tick(Part part) const { return state_ticks[static_cast<std::size_t>(part)]; }
};

}  // namespace tidepool::detail
