#include "server/systems/combat/controls.hpp"

#include "server/systems/combat/shared.hpp"
#include "server/world/placement.hpp"

namespace tidepool::detail {
namespace {

/// An input stands in for those that are lost or late for this long. Then the pawn stops.
constexpr double kInputHoldSeconds = 0.25;

}  // namespace

void describe_controls(const CombatConfig& config, ControlsDesc& controls) {
  if (!controls.custom) controls = {};
  controls.movement = config.movement;
  if (config.movement) controls.input = config.movement->input;
  if (!config.shooting || (!controls.input.empty() && controls.input != config.shooting->input)) return;
  const auto add = [](std::vector<std::string>& names, const std::string& name) {
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  };
  controls.input = config.shooting->input;
  controls.shooting = config.shooting;
  controls.projectile = *std::ranges::find(config.projectiles, config.shooting->projectile, &ProjectileConfig::pool);
  add(controls.fields, config.shooting->ammo);
  add(controls.pools, controls.projectile.pool);
  add(controls.pools, controls.projectile.muzzle_effect);
}

StockControls::StockControls(SpatialIndex& index, const CombatConfig& config, Vitals& vitals, Projectiles& projectiles)
    : world_(index.world()),
      level_(index.level()),
      config_(config),
      vitals_(vitals),
      projectiles_(projectiles),
      hold_ticks_(world_.to_ticks(kInputHoldSeconds)),
      strides_(world_, level_, config) {
  if (const auto& movement = config.movement) {
    x_ = find_member(movement->input, movement->x);
    y_ = find_member(movement->input, movement->y);
    aim_ = find_member(movement->input, movement->aim);
    jump_ = find_member(movement->input, movement->jump);
  }
  if (const auto& shooting = config.shooting) {
    fire_ = find_member(shooting->input, shooting->fire);
    shots_ = world_.find_pool(PoolId(shooting->projectile));
  }
  if (config.shooting && config.pawns) {
    const Archetype& pawns = *world_.catalog().find_actor_pool(PoolId(config.pawns->pool));
    weapons_.reserve(pawns, world_.catalog().desc(pawns).size);
  }
}

const Column* StockControls::find_member(const std::string& input, const std::string& member) const {
  return world_.catalog().find_input(input_pool(input))->find(member);
}

Value StockControls::read(const Life& player, const Column* member) const {
  if (member == nullptr) return {};
  const InputQueue& queue = player.player->inputs[member->archetype->number];
  if (queue.idle(world_.tick())) return {};
  return member->codec.load(&queue.current().words[member->offset]);
}

void StockControls::tick() {
  if (!config_.movement && !config_.shooting) return;
  for (const Player view : world_.front().players()) {
    const Life& player = *Internals::life(view);
    Life* pawn = world_.find_actor(ActorId(player.words[kPawnWord]));
    if (pawn == nullptr) continue;
    if (!vitals_.alive(*pawn)) {
      // It still falls.
      if (config_.movement && pawn->parent == nullptr) strides_.plan(*pawn, {}, 1);
      continue;
    }
    if (config_.movement) walk(player, *pawn);
    if (config_.shooting) shoot(player, *pawn);
  }
}

void StockControls::for_each_walker(void (Strides::*call)(Life&)) {
  if (!config_.movement || level_.geometry() == nullptr) return;
  for (const Player player : world_.front().players()) {
    if (Life* pawn = world_.find_actor(ActorId(Internals::life(player)->words[kPawnWord]))) (strides_.*call)(*pawn);
  }
}

void StockControls::release(Life& pawn) {
  if (config_.movement) strides_.stop(pawn);
}

void StockControls::walk(const Life& player, Life& pawn) {
  const MoveInput input{held<float>(read(player, x_)), held<float>(read(player, y_)), held<bool>(read(player, jump_))};
  const Vec3 wish{std::isnan(input.x) ? 0 : input.x, std::isnan(input.y) ? 0 : input.y, 0};
  if (const Value aim = read(player, aim_); std::holds_alternative<float>(aim)) {
    Actor(pawn).set_rotation(Quat::from_yaw(held<float>(aim)));
  } else if (aim_ == nullptr && wish != Vec3{}) {
    Actor(pawn).set_rotation(facing(wish));
  }
  // One that rides something goes where that goes.
  if (pawn.parent == nullptr) strides_.plan(pawn, input, vitals_.speed_factor(pawn));
}

bool StockControls::load(Life& pawn, const Column& ammo) {
  Weapon& weapon = weapons_[pawn];
  const bool empty = read_counter(pawn.words, ammo) == 0;
  if (!empty || config_.shooting->reload <= 0) {
    weapon.reloaded_at = 0;
    return !empty;
  }
  if (weapon.reloaded_at == 0) weapon.reloaded_at = world_.tick() + world_.to_ticks(config_.shooting->reload);
  if (world_.tick() < weapon.reloaded_at) return false;
  weapon.reloaded_at = 0;
  write_word(pawn, ammo.offset, ammo.archetype->initial[ammo.offset]);
  return read_counter(pawn.words, ammo) > 0;
}

void StockControls::shoot(const Life& player, Life& pawn) {
  const ShootingRule& rule = *config_.shooting;
  const Archetype& pool = pawn.pool->archetype();
  const Column* ammo = rule.ammo.empty() ? nullptr : find_counter(pool, rule.ammo);
  if (ammo != nullptr && !load(pawn, *ammo)) return;
  if (!held<bool>(read(player, fire_)) || world_.tick() < weapons_.peek(pawn).next_shot) return;
  weapons_[pawn].next_shot = world_.tick() + world_.to_ticks(rule.cooldown);

  // The rules may have given the player a pawn from another pool.
  const bool has_muzzle = number_of(world_.catalog().desc(pool).sockets, rule.socket) != 0;
  const FireOptions options{.socket = has_muzzle ? rule.socket : std::string_view(), .spread = rule.spread};
  if (!claim_room(*shots_) || !projectiles_.fire(pawn, shots_, options) || ammo == nullptr || !pawn.active) return;
  add_to_counter(pawn, *ammo, -1);
  load(pawn, *ammo);
}

}  // namespace tidepool::detail
