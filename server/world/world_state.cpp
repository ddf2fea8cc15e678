#include "server/world/world_state.hpp"

#include "common/base/reserve.hpp"
#include "common/base/text.hpp"
#include "common/base/ticks.hpp"
#include "common/manifest/binding.hpp"
#include "common/wire/control.hpp"
#include "server/world/fields.hpp"
#include "server/world/lists.hpp"
#include "server/world/placement.hpp"
#include "server/world/players.hpp"
#include "tidepool/rules.hpp"

namespace tidepool::detail {
namespace {

/// A larger world grows its queues as it goes, and keeps them.
constexpr std::size_t kMostReservedLives = 16'384;

/// A queue of inputs shrinks once it has been longer than it needed for twice this.
constexpr double kInputWindowSeconds = 2;

/// A timer that has been cancelled is kept for the next.
void stock_timers(Timers& timers, std::size_t count, Tick due) {
  std::vector<TimerId> made(count);
  for (TimerId& id : made) id = timers.start(due, nullptr, nullptr).id();
  for (; !made.empty(); made.pop_back()) timers.cancel(made.back());
}

}  // namespace

WorldState::WorldState(std::unique_ptr<Catalog> catalog, const ServerSettings& settings, Rules& rules)
    : catalog_(std::move(catalog)),
      settings_(settings),
      rules_(rules),
      tick_(settings.first_tick),
      random_(settings.seed) {
  add_pools();
  begin_life(*pools_[kWorldPoolNumber]);
}

Tick WorldState::to_ticks(double seconds) const { return whole_ticks(seconds, catalog_->manifest().tick_rate); }

void WorldState::add_pools() {
  while (pools_.size() < catalog_->pool_count()) {
    pools_.push_back(std::make_unique<ActorPool>(*this, catalog_->pool(pools_.size()), settings_.first_generation));
    warm(*pools_.back());
  }
  std::size_t lives = 0;
  for (const auto& each : pools_) lives = std::min(lives + shape_of(each->archetype()).size, kMostReservedLives);
  changed_.reserve(lives);
  changed_before_.reserve(lives);
  movers_.reserve(lives);
  discarded_.reserve(lives);
  notices_.reserve(lives);
  stock_timers(timers_, lives, tick_ + 1);
}

SlotPool::Shape WorldState::shape_of(const Archetype& archetype) const {
  if (archetype.is_actor()) {
    const PoolDesc& desc = catalog_->desc(archetype);
    return {desc.size, desc.max_slots(), desc.overflow_linger > 0 ? to_ticks(desc.overflow_linger) : 0};
  }
  if (archetype.role == Role::item) return item_pool_shape(archetype.list, shape_of(*archetype.holder));
  const std::uint32_t size = archetype.role == Role::player ? settings_.max_players : 1;
  return {size, size, 0};
}

void WorldState::warm(ActorPool& pool) { pool.reshape(shape_of(pool.archetype()), tick_); }

void WorldState::install(SystemSlot slot, std::unique_ptr<System> system) {
  slots_[static_cast<std::size_t>(slot)] = std::move(system);
  systems_.clear();
  for (const auto& installed : slots_) {
    if (installed) systems_.push_back(installed.get());
  }
}

void WorldState::start() {
  for (System* system : systems_) system->start();
  rules_.on_start(front_);
  start_match();
}

ActorPool* WorldState::find_pool(PoolId id) const {
  const Archetype* archetype = catalog_->find_actor_pool(id);
  return archetype != nullptr ? pools_[archetype->number].get() : nullptr;
}

Life& WorldState::begin_life(ActorPool& pool) {
  Life& life = pool.begin_life(tick_);
  mark(life, dirt::kBorn);
  return life;
}

void WorldState::end_life(Life& life, Cause cause) {
  life.cause = cause;
  life.pool->end_life(life, tick_);
  mark(life, dirt::kEnded);
  timers_.cancel_all(life);
}

Result<Life*> WorldState::activate(ActorPool& pool, const ActivateOptions& options) {
  const PoolDesc& desc = catalog_->desc(pool.archetype());
  Life* owner = find_player(options.owner);
  if (options.owner && owner == nullptr) {
    return Error{ErrorCode::stale_id, "the owner given for an actor of pool " + quote(desc.name) + " has left"};
  }
  if (clearing_) return Error{ErrorCode::refused, "the match is over"};
  if (pool.churned_out()) {
    pool.count_refusal();
    return Error{ErrorCode::limit_reached, "too many lives of pool " + quote(desc.name) +
                                               " have ended in one tick: look for a loop, or raise its max"};
  }
  if (pool.full()) {
    if (desc.when_full == WhenFull::refuse || pool.oldest() == nullptr) {
      pool.count_refusal();
      return Error{ErrorCode::pool_full, "pool " + quote(desc.name) + " has " + number(desc.max_slots()) +
                                             " active actors: raise its max, or set when_full to recycle"};
    }
    pool.count_recycled();
    deactivate(*pool.oldest(), Cause::recycled);
  }
  Life& life = begin_life(pool);
  life.visibility = desc.visibility;
  set_local(life, options.transform);
  set_velocity(life, options.velocity);
  set_owner(life, owner);
  set_lifespan(life, options.lifespan.value_or(desc.lifespan));
  notices_.push_back({News::activated, &life});
  for (System* system : systems_) system->on_activated(life);
  return &life;
}

void WorldState::deactivate(Life& life, Cause cause) {
  // In a large pool each of these is a wait for memory, and asking for them together lets the waits overlap.
  prefetch(&life, sizeof life);
  prefetch(life.timers.front(), sizeof(Timer));
  // Clients tell their own causes from the server's by number.
  if (cause >= Cause::out_of_view && cause < Cause::first_of_game) cause = Cause::released;
  notices_.push_back({News::deactivated, &life});
  while (Life* child = life.children.front()) {
    if (child->with_parent == WithParent::sleep) {
      deactivate(*child, Cause::parent_slept);
    } else {
      detach(*child);
    }
  }
  if (life.parent != nullptr) life.parent->children.erase(life, &Life::sibling);
  end_items(life);
  leave_owner(life);
  end_life(life, cause);
  for (System* system : systems_) system->on_deactivated(life);
}

bool WorldState::set_lifespan(Life& life, double seconds) {
  const bool is_effect = life.pool->archetype().is_effect;
  if (is_effect && life.words[kLengthWord] != 0 && life.born < tick_) return false;
  timers_.cancel_lifespan(life);
  life.lifespan = seconds > 0 ? seconds : 0;
  const bool runs = seconds > 0 && (!is_effect || life.words[kPlayingWord] != 0);
  const Tick ticks = runs ? to_ticks(seconds) : 0;
  if (runs) timers_.start(tick_ + ticks, &life, nullptr);
  if (is_effect && life.born == tick_) write_word(life, kLengthWord, static_cast<Word>(ticks));
  return true;
}

Result<TimerId> WorldState::after(double seconds, Life* life, std::function<void()> callback) {
  if (!callback) return Error{ErrorCode::invalid_argument, "a timer needs a callback"};
  if (timers_.callback_count() >= World::kMaxTimers) {
    return Error{ErrorCode::limit_reached, std::to_string(World::kMaxTimers) + " timers are already pending"};
  }
  return timers_.start(tick_ + to_ticks(seconds), life, std::move(callback)).id();
}

void WorldState::clear(ActorPool& pool) {
  while (Life* life = pool.oldest()) deactivate(*life, Cause::cleared);
}

Result<void> WorldState::rebuild_pools(std::span<const PoolDesc> pools) {
  auto next = with_pools(catalog_->manifest(), pools);
  if (!next) return next.error();
  std::vector<std::string> names;
  for (const PoolDesc& given : pools) names.push_back(given.name);
  return change_pools(std::move(*next), names);
}

Result<void> WorldState::change_pools(Manifest next, std::span<const std::string> cleared) {
  if (auto sendable = check_sendable(next); !sendable) return sendable;
  if (auto allowed = catalog_->check_update(next); !allowed) return allowed;
  std::vector<ActorPool*> changed;
  for (const PoolDesc& desc : next.pools) {
    ActorPool* pool = find_pool(PoolId(desc.name));
    const bool clears = pool != nullptr && std::ranges::count(cleared, desc.name) > 0;
    // Lives end under the options that they had: what stays behind is left where the old socket was.
    if (clears) clear(*pool);
    if (clears || (pool != nullptr && catalog_->desc(pool->archetype()) != desc)) changed.push_back(pool);
  }
  if (auto updated = catalog_->update(std::move(next)); !updated) fail(updated.error().message);
  add_pools();
  for (ActorPool* rebuilt : changed) {
    warm(*rebuilt);
    for (const Archetype* list : rebuilt->archetype().lists) warm(pool(*list));
  }
  for (System* system : systems_) system->on_pools_rebuilt();
  return {};
}

Result<void> WorldState::room_for_player() {
  if (!players().full() && !players().churned_out()) return {};
  return Error{ErrorCode::limit_reached, "the server is full: max_players is " + number(settings_.max_players)};
}

Result<Life*> WorldState::add_player(const std::string& name, Bytes payload, bool connected) {
  if (auto room = room_for_player(); !room) return room.error();
  Life& life = begin_life(players());
  const Bounds& bounds = catalog_->manifest().bounds;
  life.owner = PlayerId(life.id.bits());
  life.player = std::make_unique<PlayerState>(PlayerState{
      .viewpoint = lerp(bounds.min, bounds.max, 0.5F), .connected = connected, .payload = std::move(payload)});
  for (std::size_t kind = 0; kind < catalog_->input_count(); ++kind) {
    life.player->inputs.emplace_back(catalog_->input(kind).initial.size(), to_ticks(InputQueue::kMostSeconds),
                                     to_ticks(kInputWindowSeconds));
  }
  set_name(life, name);
  notices_.push_back({News::joined, &life});
  if (!connected) enter(life);
  return &life;
}

void WorldState::remove_player(Life& player, Disconnect why) {
  if (player.player->leaving) return;
  player.player->leaving = std::move(why);
  notices_.push_back({News::leaving, &player});
}

void WorldState::finish_leaving(Life& player) {
  const Disconnect& why = *player.player->leaving;
  rules_.on_leave(front_, Player(player), why);
  while (Life* owned = player.player->owned.front()) deactivate(*owned, Cause::owner_left);
  end_items(player);
  end_life(player, Cause::released);
  departures_.push_back({player.owner, why});
}

void WorldState::keep_moving(Life& life) {
  if (!std::exchange(life.in_movers, true)) movers_.push_back({&life, life.id});
}

Result<void> WorldState::post(std::function<void(World&)> work) {
  if (!work) return Error{ErrorCode::invalid_argument, "posted work needs a callback"};
  const std::scoped_lock lock(posted_mutex_);
  if (posted_.size() >= World::kMaxPosted) {
    return Error{ErrorCode::limit_reached, std::to_string(World::kMaxPosted) + " posted calls are already waiting"};
  }
  posted_.push_back(std::move(work));
  return {};
}

void WorldState::notify() {
  while (!notices_.empty()) {
    const auto [news, life] = notices_.front();
    notices_.pop_front();
    if (news == News::joined) {
      rules_.on_join(front_, Player(*life));
    } else if (news == News::entered) {
      finish_entering(*life);
    } else if (news == News::leaving) {
      finish_leaving(*life);
    } else if (news == News::event) {
      mail_.deliver_next(Player(*life));
    } else if (auto& listeners = news == News::activated ? activation_listeners_ : deactivation_listeners_;
               !listeners.empty()) {
      listeners.call(life->pool->archetype().id.key(), Actor(*life));
      listeners.call(PoolId().key(), Actor(*life));
    }
  }
}

void WorldState::run_posted() {
  std::vector<std::function<void(World&)>> taken;
  {
    const std::scoped_lock lock(posted_mutex_);
    taken.swap(posted_);
  }
  for (const auto& work : taken) work(front_);
}

void WorldState::move_movers() {
  const float dt = front_.dt();
  std::erase_if(movers_, [&](const Held& mover) {
    Life& life = *mover.life;
    if (life.id != mover.id) return true;
    life.in_movers = life.active && life.velocity != Vec3{};
    if (life.in_movers && life.born < tick_ && (!life.driven || life.parent != nullptr)) drift(life, dt);
    return !life.in_movers;
  });
}

void WorldState::run_stage(void (System::*stage)()) {
  for (System* system : systems_) {
    (system->*stage)();
    notify();
  }
}

void WorldState::run_tick() {
  if (match_due_) start_match();
  if (catalog_->input_count() > 0) {
    for (const Player player : front_.players()) {
      for (InputQueue& queue : find_player(player.id())->player->inputs) queue.take(tick_);
    }
  }
  move_movers();
  run_posted();
  notify();
  run_stage(&System::before_rules);
  rules_.on_tick(front_);
  notify();
  run_stage(&System::after_rules);
  timers_.collect(tick_);
  while (auto fired = timers_.next()) {
    if (fired->callback) {
      fired->callback();
    } else {
      deactivate(*fired->life, Cause::expired);
    }
    notify();
  }
  run_stage(&System::after_timers);
  run_stage(&System::last_call);
  if (match_asked_) end_match();
}

void WorldState::finish_tick() {
  mail_.clear_letters();
  // Backwards, since the last ones are still in the cache.
  for (std::size_t i = changed_.size(); i-- > 0;) {
    if (i >= kChangesAhead) prefetch(changed_[i - kChangesAhead]);
    changed_[i]->dirty = 0;
    if (!changed_[i]->active) changed_[i] = nullptr;
  }
  // Those that have ended would put the next tick's guesses out of step.
  std::erase(changed_, nullptr);
  changed_before_.swap(changed_);
  changed_.clear();
  for (const auto& pool : pools_) pool->finish_tick(tick_, discarded_);
  ++tick_;
  discarded_.clear();
}

}  // namespace tidepool::detail
