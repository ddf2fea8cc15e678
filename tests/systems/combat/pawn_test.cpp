// The pawns, respawn, movement and shooting rules.
#include "tests/systems/combat/fight.hpp"
#include "tools/bots/bot.hpp"

namespace tidepool::testing {
namespace {

using PawnRules = Fight;
using MovementRules = Fight;
using ShootingRules = Fight;

const std::string kPawnsAtOrigin = "[stock.pawns]\nspawn_points = [{ position = [0, 0, 0] }]\n";

TEST_F(PawnRules, AreOffUnlessSwitchedOn) {
  start("[stock]\npawns = false");
  const Player player = add_player();
  EXPECT_FALSE(player.pawn());
  EXPECT_EQ(combat().spawn_pawn(player.id()).error().code, ErrorCode::invalid_argument);
}

TEST_F(PawnRules, FillTeamsEvenlyAndUseTheirFreeSpawnPoints) {
  start(
      "[stock.pawns]\nteams = 2\nspawn_points = [{ position = [-9, 0, 0], team = 1 }, "
      "{ position = [-9, 5, 0], team = 1 }, { position = [50, 0, 1], yaw = 3, radius = 4, team = 2 }]");
  const std::array players{add_player(), add_player(), add_player(), add_player()};
  EXPECT_EQ(players[0].pawn()->position() + players[2].pawn()->position(), (Vec3{-18, 5, 0}));
  for (const Player& player : {players[1], players[3]}) {
    EXPECT_EQ(player.pawn()->team(), 2);
    EXPECT_LE(length(player.pawn()->position() - Vec3{50, 0, 1}), 4);
    EXPECT_NEAR(yaw_of(player.pawn()->rotation()), 3, 1e-5);
  }
  EXPECT_GT(length(players[1].pawn()->position() - players[3].pawn()->position()), 1);
}

TEST_F(PawnRules, KeepTheTeamOrPawnThatTheGameGaveAtTheJoin) {
  start("[stock.pawns]\nteams = 2");
  rig->rules.joining = [](Player player) { player.set_team(9); };
  EXPECT_EQ(add_player().pawn()->team(), 9);
  rig->rules.joining = [&](Player player) { player.possess(spawn(kMount, {})); };
  EXPECT_EQ(add_player().pawn()->pool(), kMount);
}

TEST_F(MovementRules, LeaveAnIdleRiderExactlyAsItIs) {
  start(kPawnsAtOrigin + "[stock.movement]");
  const Actor pawn = *add_player().pawn();
  const Actor mount = spawn(kMount, {});
  for (int turn = 1; turn <= 20; ++turn) {
    mount.set_rotation(Quat::from_yaw(0.31F * static_cast<float>(turn)));
    ASSERT_TRUE(pawn.attach(mount.id(), {.offset = {.rotation = Quat::from_yaw(1)}}));
    const Transform seated = pawn.relative_transform();
    step(kSecond);
    EXPECT_EQ(pawn.relative_transform(), seated) << turn;
  }
}

TEST_F(PawnRules, LetAHookDressThePawnBeforeAnyClientSeesIt) {
  start("[stock.pawns]");
  const Subscription dress = combat().on_pawn_spawn([](Player /*player*/, Actor pawn) { pawn.set(kHealth, 77); });
  Seat& seat = rig->dial(kLossy);
  int seen = 0;
  const Subscription watch = seat->on_activate(kPawn, [&](ActorView pawn) { seen = pawn.get(kHealth); });
  ASSERT_TRUE(rig->step_until([&] { return seat->pawn().has_value(); }));
  EXPECT_EQ(seen, 77);
}

TEST_F(PawnRules, GiveOnlyOnePawnWithoutRespawn) {
  start("[stock.pawns]");
  const Player player = add_player();
  player.pawn()->deactivate();
  step(10 * kSecond);
  EXPECT_FALSE(player.pawn());
  const Actor first = *combat().spawn_pawn(player.id());
  const Actor second = *combat().spawn_pawn(player.id());
  EXPECT_FALSE(first.active());
  EXPECT_EQ(player.pawn()->id(), second.id());
}

TEST_F(PawnRules, RespawnAfterTheDelayAndProtectTheNewPawn) {
  start("[stock]\npawns = true\ndamage = true\ndeath = true\nrespawn = { delay = 2, protection = 1 }");
  const Player player = add_player();
  EXPECT_EQ(combat().damage(player.pawn()->id(), 100), 100);
  step(2 * kSecond);
  EXPECT_FALSE(player.pawn());
  step();
  ASSERT_TRUE(player.pawn());
  step(kSecond - 2);
  EXPECT_EQ(combat().damage(player.pawn()->id(), 1), 0);
  step();
  EXPECT_EQ(combat().damage(player.pawn()->id(), 1), 1);
}

TEST_F(PawnRules, MakeAPlayerWaitWhileItSpectatesOrThePoolIsFull) {
  start("[pools.Only]\nsize = 1\nmax = 1\n[stock.pawns]\npool = 'Only'");
  const Player first = add_player(), second = add_player(), third = add_player();
  combat().set_spectating(second.id(), true);
  EXPECT_FALSE(third.pawn());
  first.kick("bye");
  step();
  EXPECT_FALSE(second.pawn());
  EXPECT_TRUE(third.pawn());
}

TEST_F(MovementRules, WalkAtTheSpeedTimesTheFactorAndStopWhenInputsDo) {
  start(kPawnsAtOrigin + "[stock.movement]\nspeed = 4");
  Seat& seat = rig->join(kLossy);
  ASSERT_TRUE(rig->step_until([&] { return seat->pawn().has_value(); }));
  const Actor pawn = *rig->player_of(seat).pawn();
  play(seat, {.x = 1, .y = 1, .aim = {1}}, 2 * kSecond);
  play(seat, {.aim = {1}}, kSecond);
  EXPECT_NEAR(length(pawn.position()), 8, 0.01);
  combat().set_speed_factor(pawn.id(), 0.5F);
  play(seat, {.x = -1, .aim = {1}}, kSecond);
  EXPECT_NEAR(pawn.velocity().x, -2, 0.03);
  ASSERT_TRUE(rig->settle());
  EXPECT_EQ(pawn.velocity(), Vec3{});
  EXPECT_NEAR(yaw_of(pawn.rotation()), 1, 0.02);
  EXPECT_LT(length(seat->pawn()->transform().position - pawn.position()), 0.02F);
}

TEST_F(MovementRules, SlideAlongTheBoundsAndFaceTheWayWithNoAim) {
  start("[stock.pawns]\nspawn_points = [{ position = [199, 0, 0] }]\n[stock.movement]\naim = ''");
  Seat& seat = rig->join();
  play(seat, {.x = 1, .y = 1, .aim = {-2}}, kSecond);
  const Actor pawn = *rig->player_of(seat).pawn();
  EXPECT_EQ(pawn.position().x, 200);
  EXPECT_EQ(pawn.velocity().x, 0);
  EXPECT_GT(pawn.velocity().y, 4);
  EXPECT_NEAR(yaw_of(pawn.rotation()), kPi / 4, 0.01);
}

TEST_F(MovementRules, WorkOnAPawnOfTheGamesOwnAndStopItWhenItIsLetGo) {
  start("[stock.movement]");
  Seat& seat = rig->join();
  const Actor mount = spawn(kMount, {});
  rig->player_of(seat).possess(mount);
  play(seat, {.x = 1, .fire = true}, 5);
  EXPECT_GT(mount.velocity().x, 5);
  rig->player_of(seat).unpossess();
  EXPECT_EQ(mount.velocity(), Vec3{});
}

TEST_F(ShootingRules, KeepToTheCooldownOverALossyLink) {
  start(kPawnsAtOrigin + "[pools.Bullet.projectile]\n[stock.shooting]\ncooldown = 0.5");
  Seat& seat = rig->join(kLossy);
  play(seat, {.x = 1, .fire = true}, kSecond);
  const std::uint64_t before = stats(kBullet).activations;
  play(seat, {.x = 1, .fire = true}, 5 * kSecond);
  EXPECT_EQ(stats(kBullet).activations - before, 10U);
  EXPECT_EQ(rig->player_of(seat).pawn()->position(), Vec3{});
}

TEST_F(ShootingRules, SpendAmmunitionAndReloadIfTheyMay) {
  for (const int reload : {0, 1}) {
    start(kPawnsAtOrigin + "[pools.Bullet.projectile]\n[stock.shooting]\ncooldown = 0\nammo = 'ammo'\nreload = " +
          std::to_string(reload));
    Seat& seat = rig->join();
    play(seat, {.fire = true}, 3 + kSecond - 1);
    EXPECT_EQ(stats(kBullet).activations, 3U);
    EXPECT_EQ(seat->pawn()->get(kAmmo), 0);
    play(seat, {}, 1);
    EXPECT_EQ(seat->pawn()->get(kAmmo), 3 * reload);
  }
}

TEST_F(ShootingRules, AndMovementIgnoreTheDead) {
  start(kPawnsAtOrigin +
        "[pools.Bullet.projectile]\n[stock.movement]\n[stock.shooting]\n[stock.damage]\n"
        "[stock.death]\ndelay = 5");
  Seat& seat = rig->join();
  const Actor pawn = *rig->player_of(seat).pawn();
  combat().kill(pawn.id());
  play(seat, {.x = 1, .fire = true}, kSecond);
  EXPECT_TRUE(pawn.active());
  EXPECT_EQ(pawn.position(), Vec3{});
  EXPECT_EQ(stats(kBullet).activations, 0U);
}

/// Everything that a match did, for comparing two runs.
std::vector<int> play_duel() {
  Rig rig({}, *load_game(TIDEPOOL_FIXTURES "/../systems/combat/duel.toml"));
  std::vector<int> story;
  const Subscription watch = rig.world().combat().on_death(
      [&](const Death& /*death*/) { story.push_back(static_cast<int>(rig.world().tick())); });
  std::deque<apps::Bot> bots;
  for (std::uint64_t i = 0; i < 6; ++i) {
    rig.join(kLossy).keeps_heard = false;
    bots.emplace_back(rig.seats.back().client, i);
  }
  for (int tick = 0; tick < 60 * 30; ++tick) {
    for (apps::Bot& bot : bots) bot.play();
    rig.step();
  }
  EXPECT_TRUE(rig.settle());
  const PlayerField<int> frags(detail::kPlayerPool, "frags");
  int total = 0;
  for (const Player player : rig.world().players()) {
    EXPECT_TRUE(player.pawn());
    EXPECT_EQ(rig.seats[0]->find(player.id())->get(frags), player.get(frags));
    total += player.get(frags);
  }
  EXPECT_EQ(total, static_cast<int>(story.size()));
  return story;
}

TEST(StockGame, MadeOfAFileAloneIsPlayedByBotsAndTheSameSeedGivesTheSameMatch) {
  const std::vector<int> deaths = play_duel();
  EXPECT_GT(deaths.size(), 10U);
  EXPECT_EQ(play_duel(), deaths);
}

}  // namespace
}  // namespace tidepool::testing
