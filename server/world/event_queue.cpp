#include "server/world/event_queue.hpp"

#include "server/world/audience.hpp"
#include "server/world/fields.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

Result<void> EventQueue::send(WorldState& world, PoolId kind, const MemberValues& values, const Entity* about,
                              PlayerId only) {
  const Archetype* shape = world.catalog().find_event(kind);
  const EventDesc* desc = shape != nullptr ? &world.catalog().manifest().events[shape->number] : nullptr;
  if (desc == nullptr || desc->sender != Sender::server) {
    return Error{ErrorCode::invalid_argument, "the game has no such event: get its handle from the rules' Schema"};
  }
  if (outgoing_.size() >= World::kMaxEventsPerTick) {
    return Error{ErrorCode::limit_reached,
                 std::to_string(World::kMaxEventsPerTick) + " events have been sent in this tick"};
  }
  words_ = shape->initial;
  if (auto fits = assign_members(world, *shape, values, words_); !fits) return fits;
  push(world, *shape, words_.data(), about, only);
  return {};
}

void EventQueue::raise(Entity& player, const Entity& pawn, const Archetype& shape, std::span<const Word> words) {
  const WorldState& world = world_of(pawn);
  // A step's ray also hits hidden actors, and the same bytes go to everyone who sees the pawn.
  words_.assign(words.begin(), words.end());
  for (const Column& column : shape.layouts.front().columns) {
    if (column.codec.type() != FieldType::actor) continue;
    const Entity* named = world.find_actor(ActorId(words_[column.offset]));
    if (named != nullptr && named != &pawn && is_restricted(*named)) words_[column.offset] = 0;
  }
  push(world, shape, words_.data(), &pawn, {});
  receive(player, shape, words);
}

void EventQueue::push(const WorldState& world, const Archetype& shape, const Word* words, const Entity* about,
                      PlayerId only) {
  write_event(bits_, {&shape, about != nullptr ? about->id : ActorId()}, words);
  const ByteView bytes = bits_.bytes();
  outgoing_.push_back({about, only, world.catalog().manifest().events[shape.number].reliable,
                       static_cast<std::uint32_t>(records_.size()), static_cast<std::uint32_t>(bytes.size())});
  records_.insert(records_.end(), bytes.begin(), bytes.end());
}

void EventQueue::clear_outgoing() {
  outgoing_.clear();
  records_.clear();
  // Only the first tick allocates here, for the events of a busy one.
  constexpr std::size_t kUsualEvents = 256, kUsualEventBytes = 32;
  outgoing_.reserve(kUsualEvents);
  records_.reserve(kUsualEvents * kUsualEventBytes);
}

void EventQueue::receive(Entity& sender, const Archetype& shape, std::span<const Word> words) {
  Incoming& event = incoming_.extend();
  event.shape = &shape;
  event.words.assign(words.begin(), words.end());
  world_of(sender).defer([this, &sender] { deliver_next(Player(sender)); });
}

void EventQueue::deliver_next(Player sender) {
  const Incoming& event = incoming_.front();
  if (sender.present()) listeners_.call(event.shape->id.key(), {sender, {*event.shape, event.words.data()}});
  incoming_.pop_front();
}

Result<void> EntityView::send_event(std::uint64_t kind, const MemberValues& values, const PlayerId* only) const {
  const Entity* entity = readable();
  if (entity == nullptr) return Error{ErrorCode::stale_id, "that actor or player has gone"};
  WorldState& world = world_of(*entity);
  if (only != nullptr && world.find_player(*only) == nullptr) return Error{ErrorCode::stale_id, "that player has left"};
  const Entity* about = entity->pool->archetype().is_actor() ? entity : nullptr;
  return world.event_queue().send(world, PoolId(kind), values, about, only != nullptr ? *only : PlayerId());
}

}  // namespace tidepool::detail
