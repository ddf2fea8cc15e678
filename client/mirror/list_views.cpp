// The views of lists, items and character parts.
#include "client/mirror/life_table.hpp"
#include "tidepool/views.hpp"

namespace tidepool {
namespace {

bool is_part(const detail::MirrorLife* item) {
  return item != nullptr && item->archetype->holder != nullptr && item->archetype->holder->parts() == item->archetype;
}

}  // namespace

std::span<const ItemView> detail::MirrorView::items_of(ListId list) const {
  if (life() == nullptr) return {};
  return life()->table->lists().items(*life(), list);
}

detail::LocalData* ItemView::local_data() const { return life() != nullptr ? &life()->local : nullptr; }

CharacterPart ItemView::part() const {
  if (!is_part(life())) return {};
  return life()->table->catalog().part(*life()->archetype->holder, life()->shown.data());
}

const PartClass* ItemView::part_class() const {
  return is_part(life()) ? life()->table->catalog().part_class(life()->shown.data()) : nullptr;
}

bool ItemView::cleared_quietly() const { return is_part(life()) && life()->ended && life()->cause == Cause::cleared; }

bool ActorView::lists_complete() const {
  return active() && (life()->lists_complete || life()->archetype->lists.empty());
}

TagSet ActorView::part_tags(std::string_view prefix) const {
  if (life() == nullptr) return {};
  const detail::LifeTable& table = *life()->table;
  TagSet all;
  for (const ItemView& part : parts())
    all |= table.catalog().part_tags(table.find(ActorId(part.id().bits()))->shown.data());
  return tags_below(table.catalog().manifest(), all, prefix);
}

std::string_view ActorView::body_style() const {
  if (life() == nullptr) return {};
  return tidepool::body_style(life()->table->catalog().manifest(), part_tags());
}

}  // namespace tidepool
