// Sorts replicated items into their holders' lists, and makes each poll's list events.
#pragma once

#include <map>

#include "client/mirror/mirror_entity.hpp"
#include "tidepool/events.hpp"

namespace tidepool::detail {

/// One list of one holder. Items may arrive before their holder and outlast it, so the user sees them only while the
/// list is open, which is while the holder is active.
struct MirrorList {
  ActorId holder{};
  const Archetype* shape = nullptr;
  bool open = false;
  bool touched = false;
  std::vector<ItemView> items{};
  std::vector<MirrorEntity*> arrived{};  ///< Since the last report.
  /// This poll's batches. Those that go with their holder are apart, since a disconnect adds them after a report.
  std::vector<ItemView> removed{}, added{}, changed{}, closing{};
  bool reported = false;
};

/// Collects each poll's added, changed and removed items into batches, and reports when an actor's lists are complete.
class ListTable {
 public:
  explicit ListTable(EntityTable& table) : table_(table) {}

  [[nodiscard]] std::span<const ItemView> items(const MirrorEntity& holder, ListId list) const;

  /// Lets go of the last poll's batches.
  void begin_poll();
  /// After `begin_poll`.
  void clear();
  /// Has the next `open` of each holder report all of its items again.
  void close_all();
  void add(MirrorEntity& item);
  void remove(MirrorEntity& item);
  void note_change(MirrorEntity& item);
  /// Call it when the holder has become active.
  void open(MirrorEntity& holder);
  /// Reports the removal of each item that the user knows of, for a holder that is about to be removed.
  void close(const MirrorEntity& holder, std::vector<Event>& events);
  /// Has `report` say when the holder's lists are complete, unless they are.
  void await(MirrorEntity& holder);
  void report(std::vector<Event>& events);

 private:
  using Key = std::pair<ActorId, std::uint32_t>;

  MirrorList* find(const MirrorEntity& holder, const Archetype& shape);
  void touch(MirrorList& list);
  void report_list(MirrorList& list, std::vector<Event>& events);
  [[nodiscard]] Event event_of(const MirrorList& list, const MirrorEntity& holder, EventKind kind,
                               std::span<const ItemView> batch) const;
  [[nodiscard]] bool is_complete(const MirrorEntity& holder) const;
  [[nodiscard]] MirrorEntity& entity_of(const ItemView& item) const;

  EntityTable& table_;
  std::map<Key, MirrorList> lists_;
  std::vector<MirrorList*> touched_;
  std::vector<ActorId> awaited_;
};

/// Makes an event, with the entity's view filled in if it is an actor or a player.
Event event_about(const MirrorEntity& entity, EventKind kind, Tick tick);

}  // namespace tidepool::detail
