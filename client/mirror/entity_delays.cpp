// The part of `EntityTable` that holds updates back until the render time reaches them.
#include <utility>

#include "client/mirror/entity_table.hpp"

namespace tidepool::detail {
namespace {

/// With more changes than this ahead of the render time, the oldest is delivered early.
constexpr std::size_t kMostFormerRows = 256;

}  // namespace

void EntityTable::advance(double render_time, Tick horizon) {
  render_time_ = render_time;
  // After a stall of the server the render time goes back, but what has been delivered stays delivered.
  if (limits_.on_render_time) horizon_ = std::max(horizon, delivered_);
  delivered_ = delivered_tick();
  for (const ActorId id : delayed_) {
    MirrorEntity* entity = find(id);
    if (entity == nullptr) continue;
    entity->delayed = false;
    entity->words_changed = true;
    touch(*entity);
  }
  delayed_.clear();
}

void EntityTable::delay(MirrorEntity& entity) {
  if (!std::exchange(entity.delayed, true)) delayed_.push_back(entity.id);
}

void EntityTable::keep_former_words(MirrorEntity& entity, const Item& item, Tick tick) const {
  const Layout& layout = *item.layout;
  // Owner-only fields that return were last shown empty, and not as they were when they went.
  const bool was_empty =
      layout.part == Part::owner_only && entity.owner_only_sources == 0 && entity.owner_only_left_at <= horizon_;
  const Word* row = was_empty ? layout.initial.data() : entity.latest.data() + layout.first_word;
  if (std::equal(item.words.begin(), item.words.end(), row)) return;
  Ring<FormerWords>& former = entity.former[static_cast<std::size_t>(layout.part)];
  if (former.size() == kMostFormerRows) former.pop_front();
  FormerWords& kept = former.extend();
  kept.until = tick;
  kept.words.assign(row, row + item.words.size());
}

const Word* EntityTable::words_to_show(MirrorEntity& entity, const Layout& layout) {
  Ring<FormerWords>& former = entity.former[static_cast<std::size_t>(layout.part)];
  while (!former.empty() && former.front().until <= horizon_) former.pop_front();
  if (former.empty()) return entity.latest.data() + layout.first_word;
  delay(entity);
  return former.front().words.data();
}

const Word* EntityTable::delivered_row(const MirrorEntity& entity) const {
  const Ring<FormerWords>& former = entity.former[static_cast<std::size_t>(Part::shared)];
  for (std::size_t i = 0; i < former.size(); ++i) {
    if (former[i].until > horizon_) return former[i].words.data();
  }
  return entity.latest.data();
}

}  // namespace tidepool::detail
