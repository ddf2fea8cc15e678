#include "server/replication/publisher.hpp"

#include "server/replication/item_change.hpp"

namespace tidepool::detail {
namespace {

/// In steps a tick: at the default precisions, 3 m and about 8 degrees.
constexpr std::int64_t kPositionJump = 300, kRotationJump = 24;
constexpr std::size_t kLookAhead = 8;
constexpr float kMaxDeclaredSpeed = 1e6F;

/// A life that has ended is no longer among its parent's children, so relisting an ancestor does not reach it.
bool has_new_audience(const Life& life) {
  for (const Life* above = &life; above != nullptr; above = life.active ? nullptr : above->parent) {
    if ((above->dirty & dirt::kAudience) != 0) return true;
  }
  return false;
}

/// Its lines were relative to another parent or socket, or in other units.
bool changed_frame(const Life& life, const KeyedItem& item) {
  return (life.dirty & dirt::kFields) != 0 &&
         (life.words[kParentWord] != item.words[kParentWord] || life.words[kSocketWord] != item.words[kSocketWord]);
}

/// A velocity tells what the next tick will bring. One that is set anew in every tick tells no more than the path.
/// A teleport or a change of frame tells nothing.
bool position_starts_anew(const Life& life, const KeyedItem& item) {
  return ((life.dirty & dirt::kVelocity) != 0 && !item.motion.position.moving()) || (life.dirty & dirt::kJumped) != 0 ||
         changed_frame(life, item);
}

/// A position or a velocity, in the units of the life's line.
Vec3 as_sent(const Life& life, Vec3 local) {
  return life.parent == nullptr ? local : local * offset_factor(life.words[kSocketWord]);
}

bool is_level(const Fine3& truth, const Line& line) {
  return (truth[1] | truth[2] | line.start[1] | line.start[2] | line.rate[1] | line.rate[2]) == 0;
}

}  // namespace

Publisher::Publisher(WorldState& world, PageTable& pages, Satellites& satellites)
    : catalog_(world.catalog()),
      space_(catalog_.space()),
      pages_(pages),
      references_(world, pages, replicas_),
      lister_(catalog_, pages, replicas_, satellites, references_),
      position_limits_{space_.position_tolerance(), kPositionJump * kStep},
      yaw_limits_{space_.rotation_tolerance(), kRotationJump * kStep, space_.turn_bits() + kFineBits},
      // The errors of three angles can add up.
      tilt_limits_{yaw_limits_.tolerance / 3, yaw_limits_.jump, yaw_limits_.wrap_bits} {}

void Publisher::reserve(const Room& room) {
  for (auto* lives : {&moving_, &was_moving_, &to_relist_, &ended_, &to_check_}) lives->reserve(room.lives);
}

void Publisher::reserve(const Archetype& pool, std::size_t rows) {
  words_.reserve(pool.initial.size());
  references_.references_of(pool);
  for (std::size_t row = 0; row < rows; ++row) {
    Replica& replica = replicas_.make(pool.number, row);
    replica.shared.words.reserve(pool.layout(Part::shared).initial.size());
    if (pool.has_secrets()) replica.need_extras().secret.words.reserve(pool.layout(Part::secret).initial.size());
  }
}

Fine3 Publisher::declared_rate(const Life& life) const {
  if (!(length(life.velocity) < kMaxDeclaredSpeed)) return {};
  return space_.to_fine(as_sent(life, life.velocity) * (1 / static_cast<float>(catalog_.manifest().tick_rate)));
}

bool Publisher::snap(const Life& life, const KeyedItem& item) {
  const Layout& layout = *item.layout;
  words_.resize(layout.initial.size());
  for (const Column& column : layout.columns) {
    column.codec.snap(life.words + column.offset, &words_[column.offset - layout.first_word]);
  }
  return words_ != item.words;
}

void Publisher::begin(const Life& life, Replica& replica, Tick now) {
  const Archetype& archetype = life.pool->archetype();
  const auto begin_item = [&](KeyedItem& item, Part part) {
    item.id = life.id;
    item.layout = &archetype.layout(part);
    item.born = item.motion_key = item.fields_key = now;
    snap(life, item);
    item.words = words_;
  };
  begin_item(replica.shared, Part::shared);
  if (replica.extras) replica.extras->copies.clear();
  if (archetype.has_secrets()) begin_item(replica.need_extras().secret, Part::secret);
  if (!archetype.is_actor()) return;
  replica.shared.motion = {
      replica.position.begin(replica.position_gait, space_.to_fine(as_sent(life, life.local.position)),
                             declared_rate(life), now, position_limits_),
      replica.rotation.begin(replica.rotation_gait, space_.to_fine(life.local.rotation), {}, now, yaw_limits_)};
  if (pages_.grid().cell_count() > 0) replica.home = pages_.grid().home_of(life.local.position);
}

bool Publisher::rotation_holds(const Life& life, Replica& replica, Tick now) const {
  const Line& line = replica.shared.motion.rotation;
  if ((life.dirty & dirt::kTurned) == 0) return !line.moving();
  if ((life.dirty & dirt::kJumped) != 0) return false;
  const Fine3 truth = space_.to_fine(life.local.rotation);
  return is_level(truth, line) ? replica.rotation_gait.keeps_to<1>(line, truth, now, yaw_limits_)
                               : replica.rotation_gait.keeps_to(line, truth, now, tilt_limits_);
}

Pieces Publisher::follow(const Life& life, Replica& replica, Tick now) const {
  const Line& line = replica.shared.motion.position;
  const bool holds = ((life.dirty & (dirt::kMoved | dirt::kVelocity)) == 0 && !line.moving()) ||
                     (!position_starts_anew(life, replica.shared) &&
                      replica.position_gait.keeps_to(line, space_.to_fine(as_sent(life, life.local.position)), now,
                                                     {.tolerance = position_limits_.tolerance}));
  return (holds ? 0 : kPosition) | (rotation_holds(life, replica, now) ? 0 : kRotation);
}

bool Publisher::fit_position(const Life& life, Replica& replica, Tick now, Line& next) const {
  const Line& line = replica.shared.motion.position;
  const Fine3 truth = space_.to_fine(as_sent(life, life.local.position));
  if (position_starts_anew(life, replica.shared)) {
    next = replica.position.begin(replica.position_gait, truth, declared_rate(life), now, position_limits_);
    return next != line;
  }
  next = replica.position.fit(replica.position_gait, line, truth, now, position_limits_);
  return true;
}

bool Publisher::fit_rotation(const Life& life, Replica& replica, Tick now, Line& next) const {
  const Line& line = replica.shared.motion.rotation;
  const Fine3 truth = space_.to_fine(life.local.rotation);
  if ((life.dirty & dirt::kJumped) != 0 || changed_frame(life, replica.shared)) {
    next = replica.rotation.begin(replica.rotation_gait, truth, {}, now, yaw_limits_);
    return next != line;
  }
  next =
      replica.rotation.fit(replica.rotation_gait, line, truth, now, is_level(truth, line) ? yaw_limits_ : tilt_limits_);
  return true;
}

bool Publisher::changes_reference(const KeyedItem& item) {
  return std::ranges::any_of(references_.references_of(*item.layout->archetype),
                             [&](std::uint32_t word) { return words_[word] != item.words[word]; });
}

void Publisher::update_secret(const Life& life, Replica::Extras& extras, Tick now) {
  if (!snap(life, extras.secret)) return;
  const Change change = apply_change(extras.secret, kFields, {}, words_, space_, pages_.scratch(), now);
  if (Page* page = extras.secret_listing.page) pages_.edit(*page).change(extras.secret_listing.slot, change);
}

void Publisher::update(const Life& life, Replica& replica, Pieces strayed, Tick now) {
  KeyedItem& item = replica.shared;
  Motion next;
  Pieces pieces = 0;
  if ((strayed & kPosition) != 0 && fit_position(life, replica, now, next.position)) pieces |= kPosition;
  if ((strayed & kRotation) != 0 && fit_rotation(life, replica, now, next.rotation)) pieces |= kRotation;
  if ((life.dirty & dirt::kFields) != 0) {
    if (item.layout->archetype->has_secrets()) update_secret(life, *replica.extras, now);
    if (snap(life, item)) pieces |= kFields;
  }
  if (pieces == 0) return;
  if (replica.has_copies() || ((pieces & kFields) != 0 && changes_reference(item))) to_check_.push_back(&life);

  const bool was_moving = item.motion.moving();
  const Change change = apply_change(item, pieces, next, words_, space_, pages_.scratch(), now);
  const int now_moving = static_cast<int>(item.motion.moving()) - static_cast<int>(was_moving);
  replica.for_each_true_listing([&](const Listing& listing) {
    KeyedArray& array = pages_.edit(*listing.page);
    array.change(listing.slot, change);
    array.count_moving(now_moving);
  });
}

bool Publisher::rehome(const Life& life, Replica& replica) const {
  const Grid& grid = pages_.grid();
  if (life.parent != nullptr || grid.holds(replica.home, life.local.position)) return false;
  // A life ends in the array that it was in, so that those who saw it learn why it went.
  if (!life.active && (replica.listing.page != nullptr || replica.has_copies()) && (life.dirty & dirt::kAudience) == 0)
    return false;
  replica.home = grid.home_of(life.local.position);
  return true;
}

[[gnu::noinline]] void Publisher::commit(std::span<const Pending> batch, Tick now) {
  for (const auto& [life, replica, strayed] : batch) {
    if (replica == nullptr) continue;
    if (const auto [page, slot] = replica->listing; page != nullptr) page->array.prefetch_for_change(slot);
    if ((life->dirty & dirt::kFields) != 0) prefetch(replica->shared.words.data());
  }
  for (const auto& [life, known, strayed] : batch) {
    Replica& replica = known != nullptr ? *known : replicas_.make(life->id.pool_number(), life->row);
    if (known == nullptr) {
      begin(*life, replica, now);
      references_.note_change(*life, replica);
      to_relist_.push_back(life);
    } else {
      references_.note_change(*life, replica);
      update(*life, replica, strayed, now);
      if (rehome(*life, replica) || has_new_audience(*life)) to_relist_.push_back(life);
    }
    if (!life->active) {
      ended_.push_back(life);
    } else if (replica.shared.motion.moving()) {
      moving_.push_back(life);
    }
  }
}

Replica* Publisher::fetch(const Life& life) {
  if ((life.dirty & dirt::kBorn) != 0) return nullptr;
  Replica& replica = replicas_.of(life);
  prefetch(&replica, Replica::kBusyBytes);
  return &replica;
}

/// Memory is asked for well before it is needed: a life, then its lines, and then the rest if they do not hold.
[[gnu::flatten]] std::size_t Publisher::sift(std::span<Life* const> changed, Tick now) {
  std::array<Replica*, kLookAhead> fetched{};
  for (std::size_t i = 0; i < std::min(kLookAhead, changed.size()); ++i) fetched[i] = fetch(*changed[i]);
  std::array<Pending, kBatch> batch;
  std::size_t pending = 0, were_moving = 0;
  for (std::size_t i = 0; i < changed.size(); ++i) {
    const Life& life = *changed[i];
    Replica* replica = fetched[i % kLookAhead];
    if (i + 2 * kLookAhead < changed.size()) prefetch(changed[i + 2 * kLookAhead]);
    if (i + kLookAhead < changed.size()) fetched[i % kLookAhead] = fetch(*changed[i + kLookAhead]);
    Pieces strayed = 0;
    if (replica != nullptr) [[likely]] {
      const bool moving = replica->shared.motion.moving();
      were_moving += moving ? 1 : 0;
      strayed = follow(life, *replica, now);
      if ((strayed | (life.dirty & ~(dirt::kMoved | dirt::kTurned))) == 0 &&
          pages_.grid().holds(replica->home, life.local.position)) {
        if (moving) moving_.push_back(&life);
        continue;
      }
      prefetch(&replica->shared.id, sizeof(Replica) - Replica::kBusyBytes);
    }
    batch[pending++] = {&life, replica, strayed};
    if (pending == kBatch) commit(std::span(batch).first(std::exchange(pending, 0)), now);
  }
  commit(std::span(batch).first(pending), now);
  return were_moving;
}

void Publisher::publish(std::span<Life* const> changed, Tick now) {
  was_moving_.swap(moving_);
  moving_.clear();
  const std::size_t still_written = sift(changed, now);
  // What was moving and was not written to has stopped, and its lines must.
  if (still_written == was_moving_.size()) was_moving_.clear();
  for (const Life* life : was_moving_) {
    if (life->dirty != 0) continue;
    Replica& replica = replicas_.of(*life);
    update(*life, replica, follow(*life, replica, now), now);
  }

  for (const Life* life : to_check_) {
    if (references_.needs_copies(*life, replicas_.of(*life))) to_relist_.push_back(life);
  }
  to_check_.clear();
  references_.find_affected(to_relist_);
  for (const Life* life : to_relist_) lister_.relist(*life, now);
  to_relist_.clear();
}

void Publisher::end_lives() {
  for (const Life* life : ended_) lister_.end(*life);
  ended_.clear();
}

}  // namespace tidepool::detail
