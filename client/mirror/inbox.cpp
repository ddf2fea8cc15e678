#include "client/mirror/inbox.hpp"

namespace tidepool::detail {

bool Inbox::take(ByteView record, bool reliable, Tick tick) {
  QueuedEvent letter{.tick = tick};
  letter.head = read_event(record, table_.catalog(), Sender::server, reliable, letter.words);
  if (letter.head.shape == nullptr) return false;
  if (letter.head.about && table_.catalog().actor_pool_of(letter.head.about) == nullptr) return false;
  if (reliable) {
    held_bytes_ += bytes_of(letter);
    reliable_.push_back(std::move(letter));
  } else if (tick > table_.last_match_end() && unreliable_bytes_ < kMaxHeldBytes) {
    unreliable_bytes_ += bytes_of(letter);
    unreliable_.push_back(std::move(letter));
  }
  return true;
}

void Inbox::clear() {
  reliable_.clear();
  unreliable_.clear();
  held_bytes_ = unreliable_bytes_ = 0;
}

const MirrorEntity* Inbox::subject(const QueuedEvent& letter) const {
  const MirrorEntity* entity = letter.head.about ? table_.find(letter.head.about) : nullptr;
  return entity != nullptr && entity->announced && (entity->active || entity->leaving) ? entity : nullptr;
}

/// Once the client is complete through the event's tick, an actor that is not here has been and gone.
bool Inbox::must_wait(const QueuedEvent& letter) const {
  if (!letter.head.about || subject(letter) != nullptr) return false;
  const MirrorEntity* entity = table_.find(letter.head.about);
  if (entity != nullptr && entity->over && entity->announced) return false;
  if (letter.tick <= table_.last_match_end() && (entity == nullptr || !entity->leaving)) return false;
  const bool coming = entity != nullptr && (entity->unreported || entity->active || entity->leaving);
  return coming || table_.complete_tick() < letter.tick;
}

bool Inbox::is_last_word(const QueuedEvent& letter) const {
  const MirrorEntity* entity = subject(letter);
  return entity != nullptr && entity->leaving;
}

void Inbox::tell(QueuedEvent& letter, std::vector<Event>& events) {
  const MirrorEntity* entity = subject(letter);
  const QueuedEvent& kept = told_.emplace_back(std::move(letter));
  Event& event = events.emplace_back();
  event.kind = EventKind::game_event;
  event.tick = kept.tick;
  event.actor = entity != nullptr ? ActorView(entity) : ActorView(kept.head.about);
  event.message = {*kept.head.shape, kept.words.data()};
}

void Inbox::tell_last_words(std::vector<Event>& events) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < reliable_.size() && !must_wait(reliable_[i]); ++i) {
    if (is_last_word(reliable_[i])) count = i + 1;
  }
  for (; count > 0; --count) {
    held_bytes_ -= bytes_of(reliable_.front());
    tell(reliable_.front(), events);
    reliable_.pop_front();
  }
  std::erase_if(unreliable_, [&](QueuedEvent& letter) {
    const bool now = is_last_word(letter);
    if (now) unreliable_bytes_ -= bytes_of(letter);
    if (now) tell(letter, events);
    return now;
  });
}

void Inbox::tell_rest(std::vector<Event>& events) {
  for (QueuedEvent& letter : reliable_) tell(letter, events);
  clear();
}

void Inbox::tell_through(Tick tick, std::vector<Event>& events) {
  for (; !reliable_.empty() && reliable_.front().tick <= tick && !must_wait(reliable_.front()); reliable_.pop_front()) {
    held_bytes_ -= bytes_of(reliable_.front());
    tell(reliable_.front(), events);
  }
  std::erase_if(unreliable_, [&](QueuedEvent& letter) {
    const bool due = letter.tick <= tick;
    if (due) unreliable_bytes_ -= bytes_of(letter);
    if (due && (!letter.head.about || subject(letter) != nullptr)) tell(letter, events);
    return due;
  });
}

}  // namespace tidepool::detail
