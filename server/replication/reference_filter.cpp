#include "server/replication/reference_filter.hpp"

#include "server/replication/item_change.hpp"

namespace tidepool::detail {

std::span<const std::uint32_t> ReferenceFilter::references_of(const Archetype& pool) {
  while (references_.size() <= pool.number) {
    const Archetype& next = world_.catalog().pool(references_.size());
    std::vector<std::uint32_t>& words = references_.emplace_back();
    for (const Column& column : next.layout(Part::shared).columns) {
      const bool counts =
          !next.list.owner_only && !column.server_only && (!column.built_in || next.role == Role::player);
      if (counts && column.codec.type() == FieldType::actor) words.push_back(column.offset);
    }
  }
  return references_[pool.number];
}

void ReferenceFilter::note_change(const Entity& entity, const Replica& replica) {
  if (entity.id.pool_number() == kPlayerPoolNumber) {
    const bool same_team = replica.shared.words[kTeamWord] == entity.words[kTeamWord];
    dirty_ |= any_copies_ && ((entity.dirty & (dirty_flag::kBorn | dirty_flag::kEnded)) != 0 || !same_team);
  } else if (!entity.active) {
    if (std::exchange(ended_tick_, world_.tick()) != world_.tick()) ended_.clear();
    if (entity.pool->archetype().is_actor() && is_restricted(entity)) ended_.push_back(&entity);
  } else if ((entity.dirty & (dirty_flag::kAudience | dirty_flag::kBorn)) == dirty_flag::kAudience) {
    dirty_ |= (replica.referenced || entity.children.front() != nullptr) && (any_copies_ || is_restricted(entity));
  }
}

void ReferenceFilter::find_affected(std::vector<const Entity*>& to_relist) {
  if (!std::exchange(dirty_, false)) return;
  any_copies_ = false;
  for (std::size_t number = 0; number < world_.catalog().pool_count(); ++number) {
    const Archetype& pool = world_.catalog().pool(number);
    if (references_of(pool).empty()) continue;
    for (const Actor view : world_.pool(pool).range<Actor>()) {
      const Entity& entity = *Internals::entity(view);
      if (needs_copies(entity, replicas_.of(entity))) to_relist.push_back(&entity);
    }
  }
}

const Entity* ReferenceFilter::find_target(Word reference) const {
  if (reference == 0) return nullptr;
  if (const Entity* active = world_.find_actor(ActorId(reference))) return active;
  const auto found = std::ranges::find(ended_, ActorId(reference), &Entity::id);
  return ended_tick_ == world_.tick() && found != ended_.end() ? *found : nullptr;
}

bool ReferenceFilter::needs_copies(const Entity& entity, const Replica& replica) {
  bool needs = replica.has_copies();
  for (const std::uint32_t word : references_of(entity.pool->archetype())) {
    const Entity* target = find_target(entity.words[word]);
    if (target == nullptr) continue;
    replicas_.of(*target).referenced = true;
    needs = needs || is_restricted(*target);
  }
  return needs;
}

void ReferenceFilter::find_readers(const Entity& entity, std::span<const PlayerId> shown) {
  const std::span references = references_of(entity.pool->archetype());
  audiences_.resize(std::max(audiences_.size(), references.size()));
  readers_.assign(shown.begin(), shown.end());
  readers_.emplace_back();
  for (std::size_t i = 0; i < references.size(); ++i) {
    const Entity* target = find_target(entity.words[references[i]]);
    if (target == nullptr) continue;
    Audience& audience = audiences_[i];
    audience.assign(*target);
    readers_.insert(readers_.end(), audience.excluded.begin(), audience.excluded.end());
    readers_.insert(readers_.end(), audience.shown.begin(), audience.shown.end());
    if (audience.reach != Audience::Reach::team) continue;
    for (const Player player : world_.api().players()) {
      if (Internals::entity(player)->own_team == audience.team) readers_.push_back(player.id());
    }
  }
  std::erase_if(readers_, [this](PlayerId player) { return player && world_.find_player(player) == nullptr; });
  std::ranges::sort(readers_);
}

void ReferenceFilter::update_copy(Replica::Copy& copy, const Entity& entity, const KeyedItem& exact, Tick now) {
  const Entity* reader = world_.find_player(copy.reader);
  const std::span references = references_of(entity.pool->archetype());
  KeyedItem& item = copy.item;
  words_ = exact.words;
  for (std::size_t i = 0; i < references.size(); ++i) {
    Word& word = words_[references[i]];
    // One that has ended reads null in any case, so it stays as it was.
    const bool told = find_target(word) != nullptr
                          ? audiences_[i].includes(copy.reader, reader != nullptr ? reader->own_team : 0)
                          : item.layout != nullptr && item.words[references[i]] == word;
    if (!told) word = 0;
  }
  if (copy.listing.page == nullptr) {
    item = exact;
    item.words = words_;
    item.fields_key = now;
    return;
  }
  const Pieces pieces = (item.motion.position != exact.motion.position ? kPosition : 0) |
                        (item.motion.rotation != exact.motion.rotation ? kRotation : 0) |
                        (item.words != words_ ? kFields : 0);
  if (pieces == 0) return;
  KeyedArray& array = pages_.edit(*copy.listing.page);
  array.count_moving(static_cast<int>(exact.motion.moving()) - static_cast<int>(item.motion.moving()));
  array.change(copy.listing.slot, apply_change(item, pieces, exact.motion, words_, world_.catalog().space(),
                                               pages_.scratch(), now, exact.trend.active()));
}

void ReferenceFilter::update_copies(const Entity& entity, Replica& replica, std::span<const PlayerId> shown, Tick now) {
  any_copies_ = true;
  find_readers(entity, shown);
  std::list<Replica::Copy>& copies = replica.need_extras().copies;
  // An array reads an item until the end of the tick in which it has left.
  std::erase_if(copies, [&](const Replica::Copy& copy) {
    return copy.reader && copy.listing.page == nullptr && copy.item.fields_key < now &&
           world_.find_player(copy.reader) == nullptr;
  });
  auto next = copies.begin();
  for (const PlayerId reader : readers_) {
    while (next != copies.end() && next->reader < reader) ++next;
    if (next == copies.end() || next->reader != reader) next = copies.insert(next, {.reader = reader});
  }
  for (Replica::Copy& copy : copies) update_copy(copy, entity, replica.shared, now);
}

}  // namespace tidepool::detail
