// The views of lists, items and character parts.
#include "client/mirror/entity_table.hpp"
#include "tidepool/views.hpp"

namespace tidepool {
namespace {

bool is_part(const detail::MirrorEntity* item) {
  return item != nullptr && item->archetype->holder != nullptr && item->archetype->holder->parts() == item->archetype;
}

}  // namespace

std::span<const ItemView> detail::MirrorView::items_of(ListId list) const {
  if (entity() == nullptr) return {};
  return entity()->table->lists().items(*entity(), list);
}

detail::LocalData* ItemView::local_data() const { return entity() != nullptr ? &entity()->local : nullptr; }

CharacterPart ItemView::part() const {
  if (!is_part(entity())) return {};
  return entity()->table->catalog().part(*entity()->archetype->holder, entity()->shown.data());
}

const PartClass* ItemView::part_class() const {
  return is_part(entity()) ? entity()->table->catalog().part_class(entity()->shown.data()) : nullptr;
}

bool ItemView::cleared_quietly() const {
  return is_part(entity()) && entity()->ended() && entity()->cause == Cause::cleared;
}

bool ActorView::lists_complete() const {
  return active() && (entity()->list_sync == detail::ListSync::complete || entity()->archetype->lists.empty());
}

TagSet ActorView::part_tags(std::string_view prefix) const {
  if (entity() == nullptr) return {};
  const detail::EntityTable& table = *entity()->table;
  TagSet all;
  for (const ItemView& part : parts())
    all |= table.catalog().part_tags(table.find(ActorId(part.id().bits()))->shown.data());
  return tags_below(table.catalog().manifest(), all, prefix);
}

std::string_view ActorView::body_style() const {
  if (entity() == nullptr) return {};
  return tidepool::body_style(entity()->table->catalog().manifest(), part_tags());
}

}  // namespace tidepool
