#include "client/mirror/inbox.hpp"

namespace tidepool::detail {

bool Inbox::take(ByteView record, bool reliable, Tick tick) {
  QueuedEvent queued{.tick = tick};
  queued.head = read_event(record, table_.catalog(), Sender::server, reliable, queued.words);
  if (queued.head.shape == nullptr) return false;
  if (queued.head.about && table_.catalog().actor_pool_of(queued.head.about) == nullptr) return false;
  if (reliable) {
    held_bytes_ += bytes_of(queued);
    reliable_.push_back(std::move(queued));
  } else if (tick > table_.last_match_end() && unreliable_bytes_ < kMaxHeldBytes) {
    unreliable_bytes_ += bytes_of(queued);
    unreliable_.push_back(std::move(queued));
  }
  return true;
}

void Inbox::clear() {
  reliable_.clear();
  unreliable_.clear();
  held_bytes_ = unreliable_bytes_ = 0;
}

const MirrorEntity* Inbox::subject(const QueuedEvent& queued) const {
  const MirrorEntity* entity = queued.head.about ? table_.find(queued.head.about) : nullptr;
  return entity != nullptr && entity->announced() && (entity->active() || entity->leaving()) ? entity : nullptr;
}

/// Once the client is complete through the event's tick, an actor that is not here has been and gone.
bool Inbox::must_wait(const QueuedEvent& queued) const {
  if (!queued.head.about || subject(queued) != nullptr) return false;
  const MirrorEntity* entity = table_.find(queued.head.about);
  if (entity != nullptr && entity->retired && entity->announced()) return false;
  if (queued.tick <= table_.last_match_end() && (entity == nullptr || !entity->leaving())) return false;
  const bool coming = entity != nullptr && entity->presence != Presence::absent;
  return coming || table_.complete_tick() < queued.tick;
}

bool Inbox::is_about_removed(const QueuedEvent& queued) const {
  const MirrorEntity* entity = subject(queued);
  return entity != nullptr && entity->leaving();
}

void Inbox::deliver(QueuedEvent& queued, std::vector<Event>& events) {
  const MirrorEntity* entity = subject(queued);
  const QueuedEvent& kept = delivered_.emplace_back(std::move(queued));
  Event& event = events.emplace_back();
  event.kind = EventKind::game_event;
  event.tick = kept.tick;
  event.actor = entity != nullptr ? ActorView(entity) : ActorView(kept.head.about);
  event.message = {*kept.head.shape, kept.words.data()};
}

void Inbox::deliver_before_removals(std::vector<Event>& events) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < reliable_.size() && !must_wait(reliable_[i]); ++i) {
    if (is_about_removed(reliable_[i])) count = i + 1;
  }
  for (; count > 0; --count) {
    held_bytes_ -= bytes_of(reliable_.front());
    deliver(reliable_.front(), events);
    reliable_.pop_front();
  }
  std::erase_if(unreliable_, [&](QueuedEvent& queued) {
    const bool now = is_about_removed(queued);
    if (now) unreliable_bytes_ -= bytes_of(queued);
    if (now) deliver(queued, events);
    return now;
  });
}

void Inbox::deliver_rest(std::vector<Event>& events) {
  for (QueuedEvent& queued : reliable_) deliver(queued, events);
  clear();
}

void Inbox::deliver_through(Tick tick, std::vector<Event>& events) {
  for (; !reliable_.empty() && reliable_.front().tick <= tick && !must_wait(reliable_.front()); reliable_.pop_front()) {
    held_bytes_ -= bytes_of(reliable_.front());
    deliver(reliable_.front(), events);
  }
  std::erase_if(unreliable_, [&](QueuedEvent& queued) {
    const bool due = queued.tick <= tick;
    if (due) unreliable_bytes_ -= bytes_of(queued);
    if (due && (!queued.head.about || subject(queued) != nullptr)) deliver(queued, events);
    return due;
  });
}

}  // namespace tidepool::detail
