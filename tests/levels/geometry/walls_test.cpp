// Long runs with clients that send random inputs.
#include <bit>
#include <map>

#include "tests/levels/geometry/brute_force.hpp"
#include "tests/levels/geometry/yard.hpp"

namespace tidepool::testing {
namespace {

constexpr LinkFaults kRoughLink{
    .delay = std::chrono::milliseconds(40), .jitter = std::chrono::milliseconds(30), .loss = 0.1};

class LongRun : public Yard {
 protected:
  void steer(Stick& stick) {
    if (!random.chance(0.06)) return;
    stick = {random.between(-1, 1),
             random.between(-1, 1),
             {random.between(-kPi, kPi)},
             random.chance(0.5),
             random.chance(0.2)};
  }

  /// Follows every actor from tick to tick, and from its shooter's middle if it is a bullet.
  void follow(Actor actor) {
    const Vec3 now = actor.position();
    const Vec3 was = std::exchange(last.try_emplace(actor.id(), now).first->second, now);
    const LevelMesh& mesh = game.levels[0].mesh;
    ASSERT_LT(std::max(std::abs(now.x), std::abs(now.y)), now.z < 8 ? 12 : 101) << "tick " << world().tick();
    ASSERT_GT(now.z, 0);
    ASSERT_FALSE(first_crossing(mesh, was, now))
        << "tick " << world().tick() << (actor.pool() == kPawn ? ": a pawn from " : ": a bullet from ") << was.x << ' '
        << was.y << ' ' << was.z << " to " << now.x << ' ' << now.y << ' ' << now.z;
    if (actor.pool() != kPawn) return;
    const double gap = distance_to_line(mesh, now, kHalfHeight - kRadius, 1) - kRadius;
    ASSERT_GT(gap, -0.001) << "tick " << world().tick();
    pawn_metres += length(now - was);
    highest = std::max(highest, now.z);
  }

  Random random{7};
  std::map<ActorId, Vec3> last;
  float pawn_metres = 0, highest = 0;
};

class LongRunOfBullets : public LongRun, public ::testing::WithParamInterface<const char*> {};

TEST_P(LongRunOfBullets, NoBulletAndNoPawnPassesThroughAWall) {
  start(std::string("[stock.pawns]\nspawn_points = [{ position = [0, 0, 0], radius = 11 }]\n[stock.shooting]\n"
                    "socket = 'gun'\n[pools.Bullet.projectile]\n") +
        GetParam());
  std::array<Stick, 6> sticks{};
  for (std::size_t i = 0; i < sticks.size(); ++i) rig->join(kRoughLink).keeps_heard = false;
  int blocked = 0;
  const Subscription fired =
      world().combat().on_fire([&](Actor shooter, Actor bullet) { last.try_emplace(bullet.id(), shooter.position()); });
  const Subscription landed = world().combat().on_hit([&](const Hit& hit) {
    follow(hit.projectile);
    last.erase(hit.projectile.id());
    blocked += hit.contact.actor ? 0 : 1;
  });
  for (int tick = 0; tick < 6000 && !HasFailure(); ++tick) {
    for (std::size_t i = 0; i < sticks.size(); ++i) {
      steer(sticks[i]);
      ASSERT_TRUE(rig->seats[i]->send(move, sticks[i]));
    }
    if (const auto pawn = rig->player_of(rig->seats[0]).pawn()) {
      const FireOptions shot{.direction = {random.between(-1, 1), random.between(-1, 1), random.between(-1, 0)},
                             .socket = "gun",
                             .speed = std::pow(10.0F, random.between(0, 6))};
      last[world().combat().fire(pawn->id(), kBullet, shot)->id()] = pawn->position();
      world().combat().set_speed_factor(pawn->id(), 3);
    }
    rig->step();
    for (const PoolId pool : {kPawn, kBullet}) {
      for (const Actor actor : world().actors(pool)) follow(actor);
    }
  }
  EXPECT_GT(blocked, 5000);
  EXPECT_GT(pawn_metres, 4000);
  EXPECT_GT(highest, 3);
}

INSTANTIATE_TEST_SUITE_P(Kinds, LongRunOfBullets,
                         ::testing::Values("speed = 40", "speed = 1e6\nradius = 0.05\ngravity = 10"));

TEST_F(LongRun, AClientThatRepeatsTheMovementFromItsMeshGetsTheSameBits) {
  start("[stock.pawns]\nspawn_points = [{ position = [0, 0, 0] }]");
  Seat& seat = rig->join();
  ASSERT_TRUE(rig->step_until([&] { return seat->pawn().has_value(); }));
  const auto geometry = *make_geometry(*seat->match().mesh);
  const Shape shape = seat->manifest()->find_pool("Pawn")->shape;
  const MoveSettings settings = game.combat.movement->settings(shape.radius, shape.height, seat->manifest()->bounds);
  const Player player = rig->player_of(seat);

  MoveState state{player.pawn()->position()};
  int in_air = 0, steps = 0;
  rig->rules.ticking = [&] {
    using Bits = std::array<std::uint32_t, 3>;
    const Stick input = player.input(move).value();
    state = step_movement(state, {input.x, input.y, input.jump}, settings, geometry.get(), world().dt());
    ASSERT_EQ(std::bit_cast<Bits>(player.pawn()->position()), std::bit_cast<Bits>(state.position)) << steps;
    in_air += state.grounded ? 0 : 1;
    ++steps;
  };
  for (Stick stick; steps < 6000 && !HasFailure(); rig->step()) {
    steer(stick);
    ASSERT_TRUE(seat->send(move, stick));
  }
  EXPECT_THAT(in_air, ::testing::AllOf(::testing::Gt(500), ::testing::Lt(4000)));
}

}  // namespace
}  // namespace tidepool::testing
