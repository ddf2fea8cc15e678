// The game's events, from their arrival until they can be told.
#pragma once

#include <deque>

#include "client/mirror/life_table.hpp"
#include "common/protocol/event_record.hpp"

namespace tidepool::detail {

class Inbox {
 public:
  /// Of reliable events; and of the others, which are dropped beyond it.
  static constexpr std::size_t kMaxHeldBytes = 16 << 20;

  explicit Inbox(const LifeTable& table) : table_(table) {}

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
  struct Letter {
    EventHead head{};
    Tick tick = 0;
    std::vector<Word> words{};
  };

  /// Its actor's record, if the user has been told of the actor and it is active or goes in this poll.
  [[nodiscard]] const MirrorLife* subject(const Letter& letter) const;
  [[nodiscard]] bool must_wait(const Letter& letter) const;
  [[nodiscard]] bool is_last_word(const Letter& letter) const;
  void tell(Letter& letter, std::vector<Event>& events);
  static std::size_t bytes_of(const Letter& letter) { return sizeof letter + letter.words.size() * sizeof(Word); }

  const LifeTable& table_;
  std::deque<Letter> reliable_;
  std::vector<Letter> unreliable_;
  std::deque<Letter> told_;
  std::size_t held_bytes_ = 0;
  std::size_t unreliable_bytes_ = 0;
};

}  // namespace tidepool::detail
