// Holds the game's events from their arrival until they can be delivered to the user.
#pragma once

#include <deque>

#include "client/mirror/entity_table.hpp"
#include "common/protocol/event_record.hpp"

namespace tidepool::detail {

/// Orders events with activations and removals: a reliable one waits for its actor's activation, and is delivered
/// before its removal where it can be.
class Inbox {
 public:
  /// The limit for each kind of event. Unreliable ones beyond it are dropped, and reliable ones make it `overfull`.
  static constexpr std::size_t kMaxHeldBytes = 16 << 20;

  explicit Inbox(const EntityTable& table) : table_(table) {}

  /// Safe on any bytes. False if they are malformed.
  [[nodiscard]] bool take(ByteView record, bool reliable, Tick tick);
  [[nodiscard]] bool overfull() const { return held_bytes_ > kMaxHeldBytes; }

  void clear();
  /// Frees the events that the last poll delivered.
  void begin_poll() { delivered_.clear(); }
  /// Before this poll's removals: delivers the events about those actors, and the reliable ones that come before them.
  void deliver_before_removals(std::vector<Event>& events);
  /// After this poll's activations: delivers the events through that tick that are not waiting for an actor.
  void deliver_through(Tick tick, std::vector<Event>& events);
  /// Delivers every reliable event that is left, whatever it waits for.
  void deliver_rest(std::vector<Event>& events);

 private:
  struct QueuedEvent {
    EventHead head{};
    Tick tick = 0;
    std::vector<Word> words{};
  };

  /// Its actor's record, if the user has been told of the actor and it is active or goes in this poll.
  [[nodiscard]] const MirrorEntity* subject(const QueuedEvent& queued) const;
  [[nodiscard]] bool must_wait(const QueuedEvent& queued) const;
  [[nodiscard]] bool is_about_removed(const QueuedEvent& queued) const;
  void deliver(QueuedEvent& queued, std::vector<Event>& events);
  static std::size_t bytes_of(const QueuedEvent& queued) { return sizeof queued + queued.words.size() * sizeof(Word); }

  const EntityTable& table_;
  std::deque<QueuedEvent> reliable_;
  std::vector<QueuedEvent> unreliable_;
  std::deque<QueuedEvent> delivered_;
  std::size_t held_bytes_ = 0;
  std::size_t unreliable_bytes_ = 0;
};

}  // namespace tidepool::detail
