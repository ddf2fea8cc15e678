#include "gameplay/parts/part_system.hpp"

#include "server/world/fields.hpp"
#include "server/world/lists.hpp"
#include "server/world/modules.hpp"
#include "server/world/placement.hpp"

namespace tidepool::detail {
namespace {

void write_part(Entity& part, const PartSystem::Row& row) {
  write_word(part, kPartClassWord, row.part_class);
  write_word(part, kPartSocketWord, row.socket);
  write_word(part, kCollisionWord, row.collision == PartCollision::own ? 1 : 0);
}

}  // namespace

void install_parts(WorldState& world) { world.systems().install<PartSystem>("parts", Phase::after_timers, world); }

Entity* PartSystem::find_part(ItemId id) const {
  Entity* item = world_.find_item(id);
  return item != nullptr && &item->pool->archetype() == item->parent->pool->archetype().parts() ? item : nullptr;
}

void PartSystem::note_change(const Entity& part) {
  if (part.words[kPartClassWord] != 0 && !listeners_.empty()) changed_.push_back(part.parent->id);
}

void PartSystem::strand_effects(const Entity& part) {
  for (const Entity* child = part.parent->children.front(); child != nullptr; child = child->sibling.next) {
    if (child->pool->archetype().is_effect && child->words[kPartWord] == part.id.bits()) {
      stranded_.emplace_back(child->id, part.id.bits());
    }
  }
}

void PartSystem::drop_stranded() {
  while (!stranded_.empty()) {
    const auto [id, part] = stranded_.back();
    stranded_.pop_back();
    Entity* effect = world_.find_actor(id);
    if (effect == nullptr || effect->words[kPartWord] != part) continue;
    if (effect->with_parent == WithParent::sleep) {
      world_.deactivate(*effect, Cause::parent_slept);
    } else {
      detach(*effect);
    }
  }
}

Result<ItemId> PartSystem::add(Entity& pawn, const Row& row) {
  const auto part = add_item(pawn, *pawn.pool->archetype().parts());
  if (!part) return part.error();
  write_part(**part, row);
  note_change(**part);
  return ItemId((*part)->id.bits());
}

void PartSystem::change(Entity& part, const Row& row) {
  const bool same = part.words[kPartClassWord] == row.part_class && part.words[kPartSocketWord] == row.socket &&
                    (part.words[kCollisionWord] != 0) == (row.collision == PartCollision::own);
  if (same) return;
  note_change(part);
  strand_effects(part);
  write_part(part, row);
  note_change(part);
}

/// Clients know a quiet clear by its cause.
void PartSystem::remove(Entity& part, Observers observers) {
  if (observers == Observers::tell) note_change(part);
  strand_effects(part);
  remove_item(part, observers == Observers::tell ? Cause::released : Cause::cleared);
}

std::vector<PartSystem::Wanted>* PartSystem::wanted_by(PlayerId player) {
  if (world_.find_player(player) == nullptr) return nullptr;
  if (player.index() >= wardrobes_.size()) wardrobes_.resize(player.index() + 1);
  Wardrobe& wardrobe = wardrobes_[player.index()];
  if (std::exchange(wardrobe.player, player) != player) wardrobe.wanted.clear();
  return &wardrobe.wanted;
}

void PartSystem::wear(Entity& pawn, Wanted& wanted) {
  if (pawn.pool->archetype().parts() == nullptr) return;
  wanted.row.socket = number_of(world_.catalog().desc(pawn.pool->archetype()).sockets, wanted.socket);
  if (const auto part = add(pawn, wanted.row)) {
    wanted.worn = *part;
  } else {
    ++world_.stats().rejected_writes;
  }
}

void PartSystem::take_off(Wanted& wanted) {
  if (Entity* part = find_part(std::exchange(wanted.worn, {}))) remove(*part, Observers::tell);
}

void PartSystem::on_possessed(Entity& player, Entity* /*was*/, Entity* now) {
  for (Wanted& wanted : *wanted_by(player.owner)) {
    take_off(wanted);
    if (now != nullptr) wear(*now, wanted);
  }
}

/// What observers change is told in the next tick, so that they cannot keep this one from ending.
void PartSystem::after_timers() {
  telling_.swap(changed_);
  std::ranges::sort(telling_);
  telling_.erase(std::unique(telling_.begin(), telling_.end()), telling_.end());
  for (const ActorId id : telling_) {
    if (Entity* pawn = world_.find_actor(id)) listeners_.call(0, Actor(*pawn));
  }
  telling_.clear();
  drop_stranded();
}

}  // namespace tidepool::detail
