#include "server/arena/pawns.hpp"

#include "server/arena/bullets.hpp"
#include "server/arena/floor.hpp"

namespace arena {
namespace {

constexpr float kWalkSpeed = 6;
constexpr double kCooldownSeconds = 0.2;
constexpr double kReloadSeconds = 1.5;
constexpr double kRespawnSeconds = 2;
/// An input stands in for those that are lost or late for this long. Then the pawn stops.
constexpr double kHoldSeconds = 0.25;

void walk(const tp::World& world, const tp::Actor& pawn, const Move& move) {
  const tp::Vec3 wish{move.x, move.y, 0};
  const tp::Vec3 velocity = (length(wish) > 1 ? normalized(wish) : wish) * kWalkSpeed;
  const tp::Vec3 next = pawn.position() + velocity * world.dt();
  const tp::Vec3 allowed = Floor(world).nearest(next);
  pawn.set_velocity({allowed.x == next.x ? velocity.x : 0, allowed.y == next.y ? velocity.y : 0, 0});
  pawn.set_rotation(tp::Quat::from_yaw(move.aim.radians));
}

}  // namespace

void Pawns::tick(tp::World& world) {
  for (const tp::Player player : world.players()) {
    Control& control = controls_[player.id()];
    if (!player.pawn() && world.tick() >= control.respawn_at) spawn(world, player, control);
    const std::optional<tp::Actor> pawn = player.pawn();
    if (!pawn) continue;
    // Put off in every tick of a life, so it counts from the last, however that life ends.
    control.respawn_at = tick_after(world, kRespawnSeconds);

    if (const std::optional<Move> move = player.input(game_.move)) {
      control.held = *move;
      control.held_until = tick_after(world, kHoldSeconds);
    } else if (world.tick() > control.held_until) {
      control.held = {.aim = control.held.aim};
    }
    walk(world, *pawn, control.held);
    if (control.held.fire) fire(world, *pawn, control);
  }
}

void Pawns::spawn(tp::World& world, const tp::Player& player, Control& control) const {
  control = {.respawn_at = tick_after(world, kRespawnSeconds)};
  const auto pawn = world.activate(
      game_.pawn.pool, {.transform = {.position = Floor(world).random_point(world.random())}, .owner = player.id()});
  if (!pawn) return;
  player.possess(*pawn);
  control.magazine = pawn->get(game_.ammo);
}

void Pawns::fire(tp::World& world, const tp::Actor& pawn, Control& control) const {
  const int ammo = pawn.get(game_.ammo);
  if (ammo <= 0 || world.tick() < control.next_shot) return;
  control.next_shot = tick_after(world, kCooldownSeconds);
  if (!shoot(world, game_.bullet, pawn, pawn.rotation())) return;
  pawn.set(game_.ammo, ammo - 1);
  if (ammo > 1) return;
  const auto reload = [field = game_.ammo, full = control.magazine](tp::Actor empty) { empty.set(field, full); };
  if (!pawn.after(kReloadSeconds, reload)) reload(pawn);
}

}  // namespace arena
