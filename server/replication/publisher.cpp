#include "server/replication/publisher.hpp"

#include "server/replication/item_change.hpp"

namespace tidepool::detail {
namespace {

/// A change of speed above these is a teleport. They are in steps a tick: by default 3 m and about 8 degrees.
constexpr std::int64_t kPositionTeleport = 300, kRotationTeleport = 24;
constexpr std::size_t kLookAhead = 8;
constexpr float kMaxDeclaredSpeed = 1e6F;

/// An entity that has ended is no longer among its parent's children, so relisting an ancestor does not reach it.
bool has_new_audience(const Entity& entity) {
  for (const Entity* above = &entity; above != nullptr; above = entity.active ? nullptr : above->parent) {
    if ((above->dirty & dirty_flag::kAudience) != 0) return true;
  }
  return false;
}

/// Whether its segments were relative to another parent or socket, or in other units.
bool changed_frame(const Entity& entity, const KeyedItem& item) {
  return (entity.dirty & dirty_flag::kFields) != 0 &&
         (entity.words[kParentWord] != item.words[kParentWord] || entity.words[kSocketWord] != item.words[kSocketWord]);
}

/// Whether the next segment starts from the declared velocity, and not from the recent path. That is so after a
/// teleport or a change of parent, and when a resting actor is given a velocity.
bool position_starts_anew(const Entity& entity, const KeyedItem& item) {
  return ((entity.dirty & dirty_flag::kVelocity) != 0 && !item.motion.position.moving()) ||
         (entity.dirty & dirty_flag::kTeleported) != 0 || changed_frame(entity, item);
}

/// A position or a velocity, in the units of the entity's segment.
Vec3 as_sent(const Entity& entity, Vec3 local) {
  return entity.parent == nullptr ? local : local * offset_factor(entity.words[kSocketWord]);
}

bool is_level(const Fine3& exact, const LinearSegment& segment) {
  return (exact[1] | exact[2] | segment.start[1] | segment.start[2] | segment.rate[1] | segment.rate[2]) == 0;
}

}  // namespace

Publisher::Publisher(WorldState& world, PageTable& pages, DependentRegions& dependents)
    : catalog_(world.catalog()),
      space_(catalog_.space()),
      pages_(pages),
      references_(world, pages, replicas_),
      assigner_(catalog_, pages, replicas_, dependents, references_),
      position_limits_{.tolerance = space_.position_tolerance(), .teleport = kPositionTeleport * kStep, .trends = true},
      yaw_limits_{space_.rotation_tolerance(), kRotationTeleport * kStep, space_.turn_bits() + kFineBits},
      // The errors of three angles can add up.
      tilt_limits_{yaw_limits_.tolerance / 3, yaw_limits_.teleport, yaw_limits_.wrap_bits} {}

void Publisher::reserve(const ReserveSizes& sizes) {
  for (auto* entities : {&moving_, &was_moving_, &to_relist_, &ended_, &to_check_}) entities->reserve(sizes.entities);
}

void Publisher::reserve(const Archetype& pool, std::size_t rows) {
  words_.reserve(pool.initial.size());
  references_.references_of(pool);
  for (std::size_t row = 0; row < rows; ++row) {
    Replica& replica = replicas_.make(pool.number, row);
    replica.shared.words.reserve(pool.layout(Part::shared).initial.size());
    if (pool.has_owner_only_fields())
      replica.need_extras().owner_only.words.reserve(pool.layout(Part::owner_only).initial.size());
  }
}

Fine3 Publisher::declared_rate(const Entity& entity) const {
  if (!(length(entity.velocity) < kMaxDeclaredSpeed)) return {};
  return space_.to_fine(as_sent(entity, entity.velocity) * (1 / static_cast<float>(catalog_.manifest().tick_rate)));
}

bool Publisher::snap(const Entity& entity, const KeyedItem& item) {
  const Layout& layout = *item.layout;
  words_.resize(layout.initial.size());
  for (const Column& column : layout.columns) {
    const Word* row = column.server_only ? layout.archetype->initial.data() : entity.words;
    column.codec.snap(row + column.offset, &words_[column.offset - layout.first_word]);
  }
  return words_ != item.words;
}

void Publisher::begin(const Entity& entity, Replica& replica, Tick now) {
  const Archetype& archetype = entity.pool->archetype();
  const auto begin_item = [&](KeyedItem& item, Part part) {
    item.id = entity.id;
    item.layout = &archetype.layout(part);
    item.born = item.motion_key = item.fields_key = now;
    item.trend = {};
    snap(entity, item);
    item.words = words_;
  };
  begin_item(replica.shared, Part::shared);
  if (replica.extras) replica.extras->copies.clear();
  if (archetype.has_owner_only_fields()) begin_item(replica.need_extras().owner_only, Part::owner_only);
  if (!archetype.is_actor()) return;
  replica.shared.motion = {
      replica.position.begin(replica.position_sample, space_.to_fine(as_sent(entity, entity.local.position)),
                             declared_rate(entity), now, position_limits_),
      replica.rotation.begin(replica.rotation_sample, space_.to_fine(entity.local.rotation), {}, now, yaw_limits_)};
  if (pages_.grid().cell_count() > 0) replica.home = pages_.grid().home_of(entity.local.position);
}

bool Publisher::rotation_holds(const Entity& entity, Replica& replica, Tick now) const {
  const LinearSegment& segment = replica.shared.motion.rotation;
  if ((entity.dirty & dirty_flag::kTurned) == 0) return !segment.moving();
  if ((entity.dirty & dirty_flag::kTeleported) != 0) return false;
  const Fine3 exact = space_.to_fine(entity.local.rotation);
  return is_level(exact, segment) ? replica.rotation_sample.keeps_to<1>(segment, exact, now, yaw_limits_)
                                  : replica.rotation_sample.keeps_to(segment, exact, now, tilt_limits_);
}

Pieces Publisher::follow(const Entity& entity, Replica& replica, Tick now) const {
  const LinearSegment& segment = replica.shared.motion.position;
  const bool holds = ((entity.dirty & (dirty_flag::kMoved | dirty_flag::kVelocity)) == 0 && !segment.moving()) ||
                     (!position_starts_anew(entity, replica.shared) &&
                      replica.position_sample.keeps_to(segment, space_.to_fine(as_sent(entity, entity.local.position)),
                                                       now, {.tolerance = position_limits_.tolerance}));
  return (holds ? 0 : kPosition) | (rotation_holds(entity, replica, now) ? 0 : kRotation);
}

bool Publisher::fit_position(const Entity& entity, Replica& replica, Tick now, LinearSegment& next) const {
  const LinearSegment& segment = replica.shared.motion.position;
  const Fine3 exact = space_.to_fine(as_sent(entity, entity.local.position));
  if (position_starts_anew(entity, replica.shared)) {
    next = replica.position.begin(replica.position_sample, exact, declared_rate(entity), now, position_limits_);
    return next != segment;
  }
  next = replica.position.fit(replica.position_sample, segment, exact, now, position_limits_);
  return true;
}

bool Publisher::fit_rotation(const Entity& entity, Replica& replica, Tick now, LinearSegment& next) const {
  const LinearSegment& segment = replica.shared.motion.rotation;
  const Fine3 exact = space_.to_fine(entity.local.rotation);
  if ((entity.dirty & dirty_flag::kTeleported) != 0 || changed_frame(entity, replica.shared)) {
    next = replica.rotation.begin(replica.rotation_sample, exact, {}, now, yaw_limits_);
    return next != segment;
  }
  next = replica.rotation.fit(replica.rotation_sample, segment, exact, now,
                              is_level(exact, segment) ? yaw_limits_ : tilt_limits_);
  return true;
}

bool Publisher::changes_reference(const KeyedItem& item) {
  return std::ranges::any_of(references_.references_of(*item.layout->archetype),
                             [&](std::uint32_t word) { return words_[word] != item.words[word]; });
}

void Publisher::update_owner_only(const Entity& entity, Replica::Extras& extras, Tick now) {
  if (!snap(entity, extras.owner_only)) return;
  const Change change = apply_change(extras.owner_only, kFields, {}, words_, space_, pages_.scratch(), now);
  if (Page* page = extras.owner_only_listing.page) pages_.edit(*page).change(extras.owner_only_listing.slot, change);
}

void Publisher::update(const Entity& entity, Replica& replica, Pieces strayed, Tick now) {
  KeyedItem& item = replica.shared;
  Motion next;
  Pieces pieces = 0;
  if ((strayed & kPosition) != 0 && fit_position(entity, replica, now, next.position)) pieces |= kPosition;
  if ((strayed & kRotation) != 0 && fit_rotation(entity, replica, now, next.rotation)) pieces |= kRotation;
  if ((entity.dirty & dirty_flag::kFields) != 0) {
    if (item.layout->archetype->has_owner_only_fields()) update_owner_only(entity, *replica.extras, now);
    if (snap(entity, item)) pieces |= kFields;
  }
  if (pieces == 0) return;
  if (replica.has_copies() || ((pieces & kFields) != 0 && changes_reference(item))) to_check_.push_back(&entity);

  const bool was_moving = item.motion.moving();
  const Change change =
      apply_change(item, pieces, next, words_, space_, pages_.scratch(), now, replica.position.curving());
  const int now_moving = static_cast<int>(item.motion.moving()) - static_cast<int>(was_moving);
  replica.for_each_true_listing([&](const Listing& listing) {
    KeyedArray& array = pages_.edit(*listing.page);
    array.change(listing.slot, change);
    array.count_moving(now_moving);
  });
}

bool Publisher::change_cell(const Entity& entity, Replica& replica) const {
  const Grid& grid = pages_.grid();
  if (entity.parent != nullptr || grid.holds(replica.home, entity.local.position)) return false;
  // An entity ends in the array that it was in, so that those who saw it learn why it went.
  if (!entity.active && (replica.listing.page != nullptr || replica.has_copies()) &&
      (entity.dirty & dirty_flag::kAudience) == 0)
    return false;
  replica.home = grid.home_of(entity.local.position);
  return true;
}

[[gnu::noinline]] void Publisher::commit(std::span<const Pending> batch, Tick now) {
  for (const auto& [entity, replica, strayed] : batch) {
    if (replica == nullptr) continue;
    if (const auto [page, slot] = replica->listing; page != nullptr) page->array.prefetch_for_change(slot);
    if ((entity->dirty & dirty_flag::kFields) != 0) prefetch(replica->shared.words.data());
  }
  for (const auto& [entity, known, strayed] : batch) {
    Replica& replica = known != nullptr ? *known : replicas_.make(entity->id.pool_number(), entity->row);
    if (known == nullptr) {
      begin(*entity, replica, now);
      references_.note_change(*entity, replica);
      to_relist_.push_back(entity);
    } else {
      references_.note_change(*entity, replica);
      update(*entity, replica, strayed, now);
      if (change_cell(*entity, replica) || has_new_audience(*entity)) to_relist_.push_back(entity);
    }
    if (!entity->active) {
      ended_.push_back(entity);
    } else if (replica.shared.motion.moving()) {
      moving_.push_back(entity);
    }
  }
}

Replica* Publisher::fetch(const Entity& entity) {
  if ((entity.dirty & dirty_flag::kBorn) != 0) return nullptr;
  Replica& replica = replicas_.of(entity);
  prefetch(&replica, Replica::kBusyBytes);
  return &replica;
}

/// Prefetches in stages: the entity, then its segments, and then the rest of its replica if it has strayed from them.
[[gnu::flatten]] std::size_t Publisher::commit_changed(std::span<Entity* const> changed, Tick now) {
  std::array<Replica*, kLookAhead> fetched{};
  for (std::size_t i = 0; i < std::min(kLookAhead, changed.size()); ++i) fetched[i] = fetch(*changed[i]);
  std::array<Pending, kBatch> batch;
  std::size_t pending = 0, were_moving = 0;
  for (std::size_t i = 0; i < changed.size(); ++i) {
    const Entity& entity = *changed[i];
    Replica* replica = fetched[i % kLookAhead];
    if (i + 2 * kLookAhead < changed.size()) prefetch(changed[i + 2 * kLookAhead]);
    if (i + kLookAhead < changed.size()) fetched[i % kLookAhead] = fetch(*changed[i + kLookAhead]);
    Pieces strayed = 0;
    if (replica != nullptr) [[likely]] {
      const bool moving = replica->shared.motion.moving();
      were_moving += moving ? 1 : 0;
      strayed = follow(entity, *replica, now);
      if ((strayed | (entity.dirty & ~(dirty_flag::kMoved | dirty_flag::kTurned))) == 0 &&
          pages_.grid().holds(replica->home, entity.local.position)) {
        if (moving) moving_.push_back(&entity);
        continue;
      }
      prefetch(&replica->shared.id, sizeof(Replica) - Replica::kBusyBytes);
    }
    batch[pending++] = {&entity, replica, strayed};
    if (pending == kBatch) commit(std::span(batch).first(std::exchange(pending, 0)), now);
  }
  commit(std::span(batch).first(pending), now);
  return were_moving;
}

void Publisher::publish(std::span<Entity* const> changed, Tick now) {
  was_moving_.swap(moving_);
  moving_.clear();
  const std::size_t still_written = commit_changed(changed, now);
  // An actor that was moving and was not written to has stopped, so its segments must stop too.
  if (still_written == was_moving_.size()) was_moving_.clear();
  for (const Entity* entity : was_moving_) {
    if (entity->dirty != 0) continue;
    Replica& replica = replicas_.of(*entity);
    update(*entity, replica, follow(*entity, replica, now), now);
  }

  for (const Entity* entity : to_check_) {
    if (references_.needs_copies(*entity, replicas_.of(*entity))) to_relist_.push_back(entity);
  }
  to_check_.clear();
  references_.find_affected(to_relist_);
  for (const Entity* entity : to_relist_) assigner_.relist(*entity, now);
  to_relist_.clear();
}

void Publisher::end_entities() {
  for (const Entity* entity : ended_) assigner_.end(*entity);
  ended_.clear();
}

}  // namespace tidepool::detail
