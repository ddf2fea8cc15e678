// The game's events, from their arrival until they can be told.
#pragma once

#include <deque>

#include "client/mirror/entity_table.hpp"
#include "common/protocol/event_record.hpp"

namespace tidepool::detail {

class Inbox {
 public:
  /// Of reliable events; and of the others, which are dropped beyond it.
  static constexpr std::size_t kMaxHeldBytes = 16 << 20;

  explicit Inbox(const EntityTable& table) : table_(table) {}

  /// Safe on any bytes. False if they are malformed.
  [[nodiscard]] bool take(ByteView record, bool reliable, Tick tick);
  [[nodiscard]] bool overfull() const { return held_bytes_ > kMaxHeldBytes; }

  void clear();
  /// Lets go of what the last poll told.
  void begin_poll() { told_.clear(); }
  /// Before this poll's removals: what is about an actor among them, and what must be told before that.
  void tell_last_words(std::vector<Event>& events);
  /// After this poll's activations: all of that tick and before that need not wait for another.
  void tell_through(Tick tick, std::vector<Event>& events);
  /// Every reliable event that is left, whatever it waits for.
  void tell_rest(std::vector<Event>& events);

 private:
  struct QueuedEvent {
    EventHead head{};
    Tick tick = 0;
    std::vector<Word> words{};
  };

  /// Its actor's record, if the user has been told of the actor and it is active or goes in this poll.
  [[nodiscard]] const MirrorEntity* subject(const QueuedEvent& letter) const;
  [[nodiscard]] bool must_wait(const QueuedEvent& letter) const;
  [[nodiscard]] bool is_last_word(const QueuedEvent& letter) const;
  void tell(QueuedEvent& letter, std::vector<Event>& events);
  static std::size_t bytes_of(const QueuedEvent& letter) { return sizeof letter + letter.words.size() * sizeof(Word); }

  const EntityTable& table_;
  std::deque<QueuedEvent> reliable_;
  std::vector<QueuedEvent> unreliable_;
  std::deque<QueuedEvent> told_;
  std::size_t held_bytes_ = 0;
  std::size_t unreliable_bytes_ = 0;
};

}  // namespace tidepool::detail
