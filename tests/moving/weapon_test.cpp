// Several weapons for a pawn, with a predicting client.
#include "server/config/check_report.hpp"
#include "tests/feel/play/shooting_range.hpp"
#include "tidepool/hitscan.hpp"

namespace tidepool::testing {
namespace {

constexpr const char* kArmoury = R"(
[pools.Pawn.fields.weapon]
type = "enum"
values = ["rifle", "launcher"]
)";

class Weapons : public ShootingRange {
 protected:
  enum class Held : std::uint8_t { rifle, launcher };
  struct Hands {
    bool fire = false, reload = false, next = false, previous = false;
    int select = 0;
    Angle pitch{};
  };

  /// `rifle` and `launcher` are more keys of those weapons.
  static GameConfig armed(const std::string& rifle, const std::string& launcher = "", const std::string& more = "") {
    return game(std::string(kArmoury) + R"(
[stock.movement]
[stock.shooting]
input = "hands"
reload_button = "reload"
next = "next"
previous = "previous"
select = "select"
pitch = "pitch"
[weapons.rifle]
socket = "gun"
ammo = "ammo"
reload = 1
)" + rifle + R"(
[weapons.launcher]
projectile = "Bullet"
ammo = "shells"
automatic = false
)" + launcher + "\n" +
                more);
  }
  Seat& begin(const GameConfig& config, const LinkFaults& link = {}, std::uint64_t seed = 1) {
    rays.clear();
    start(config, seed);
    raising_ =
        world().on_raise(hitscan_event(), [this](Player /*player*/, const HitscanShot& shot) { rays.push_back(shot); });
    return join(link);
  }
  void TearDown() override { raising_ = {}; }
  void use(Seat& seat, double seconds, const Hands& input, const Move& walk = {}) {
    play(seat, seconds, [&] {
      EXPECT_TRUE(seat->control(hands, input));
      return walk;
    });
  }
  /// A press of one frame, and time for it to reach the server.
  void tap(Seat& seat, const Hands& input, double wait = 0.3) {
    use(seat, 1.01 * kFrame, input);
    use(seat, wait, {.pitch = input.pitch});
  }
  std::uint64_t bullets() { return world().pool_stats(kBullet)->activations; }

  static constexpr Field<Held> kHeld{kPawn, "weapon"};
  Field<int> shells = schema.field<int>(kPawn, "shells", {.max = 3, .initial = 3, .owner_only = true});
  Field<bool> found = schema.field<bool>(kPawn, "found");
  Input<Hands> hands = schema.input<Hands>("hands", {{&Hands::fire, "fire"},
                                                     {&Hands::reload, "reload"},
                                                     {&Hands::next, "next"},
                                                     {&Hands::previous, "previous"},
                                                     {&Hands::select, "select", {.min = -9, .max = 9}},
                                                     {&Hands::pitch, "pitch", {.precision = 0.001}}});
  std::vector<HitscanShot> rays;  ///< As the server cast them.

 private:
  Subscription raising_;
};

class WeaponsOnABadLink : public Weapons, public ::testing::WithParamInterface<int> {
 protected:
  void expect_the_servers_rays(const std::vector<HitscanShot>& shown) {
    ASSERT_EQ(shown.size(), rays.size());
    for (std::size_t i = 0; i < rays.size(); ++i) EXPECT_LT(length(shown[i].end - rays[i].end), 0.03) << i;
  }
};

TEST_P(WeaponsOnABadLink, SwitchingFiringAndReloadingNeedNoCorrectionAndShowEachShotOnce) {
  const auto seed = static_cast<std::uint64_t>(GetParam());
  Seat& seat =
      begin(armed("cooldown = 0.1\nspread = 0.05\nmuzzle_effect = 'Flash'", "spread = 0.1", kYard), kBadLink, seed);
  Seat& other = rig->join(kBadLink);
  pawn_of(other).set_position({0, 30, 0});
  use(seat, 2, {});
  std::vector<HitscanShot> own, seen;
  std::uint64_t own_bullets = 0, seen_bullets = 0, flashes = 0;
  const std::array listening{
      seat->on_event(hitscan_event(), [&](const HitscanShot& shot) { own.push_back(shot); }),
      other->on_event(hitscan_event(), [&](const HitscanShot& shot) { seen.push_back(shot); }),
      seat->on_predict(kBullet, [&](const Prediction& /*bullet*/) { ++own_bullets; }),
      seat->on_predict(kFlash, [&](const Prediction& /*flash*/) { ++flashes; }),
      seat->on_activate(kBullet,
                        [&](ActorView bullet) { own_bullets += bullet.prediction() == PredictionId() ? 1U : 0U; }),
      other->on_activate(kBullet, [&](ActorView /*bullet*/) { ++seen_bullets; })};
  const std::uint64_t corrections = seat->stats().corrections;

  Random random(seed);
  for (int turn = 0; turn < 400; ++turn) {
    const Hands input{random.chance(0.6),
                      random.chance(0.04),
                      random.chance(0.05),
                      random.chance(0.05),
                      random.chance(0.1) ? static_cast<int>(random.below(6)) - 2 : 0,
                      {random.between(0, 0.2F)}};
    use(seat, 0.15, input, {turn % 8 < 4 ? 0.5F : -0.5F, 0, {random.between(-1, 1)}});
  }
  use(seat, 3, {});

  EXPECT_EQ(seat->stats().corrections, corrections);
  EXPECT_EQ(seat->stats().withdrawals, 0);
  // Several magazines of each.
  EXPECT_GT(rays.size(), 36);
  EXPECT_GT(bullets(), 9);
  expect_the_servers_rays(own);
  expect_the_servers_rays(seen);
  EXPECT_EQ(own_bullets, bullets());
  EXPECT_EQ(seen_bullets, bullets());
  EXPECT_EQ(flashes, rays.size() + bullets());
  EXPECT_EQ(other->find(pawn_of(seat).id())->get(kHeld), pawn_of(seat).get(kHeld));
  RecordProperty("rays", static_cast<int>(rays.size()));
  RecordProperty("bullets", static_cast<int>(bullets()));
}

INSTANTIATE_TEST_SUITE_P(Seeds, WeaponsOnABadLink, ::testing::Range(1, 4));

TEST_F(Weapons, ASwitchShowsAtOnceTakesItsTimeAndHappensOncePerPress) {
  Seat& seat = begin(armed("", "switch_time = 1"), kSlowLink);
  use(seat, 0.04, {.next = true});
  EXPECT_EQ(seat->predicted_pawn()->get(kHeld), Held::launcher);
  EXPECT_EQ(pawn_of(seat).get(kHeld), Held::rifle);
  use(seat, 0.85, {.fire = true, .next = true});
  EXPECT_EQ(seat->predicted_pawn()->get(shells), 3);
  // It is not automatic.
  use(seat, 2, {.fire = true});
  EXPECT_EQ(bullets(), 1);
  use(seat, 0.1, {});
  tap(seat, {.fire = true});
  EXPECT_EQ(bullets(), 2);
  tap(seat, {.previous = true});
  EXPECT_EQ(pawn_of(seat).get(kHeld), Held::rifle);
  use(seat, 0.3, {.select = 2});
  EXPECT_EQ(pawn_of(seat).get(kHeld), Held::launcher);
  EXPECT_THAT(rays, ::testing::IsEmpty());
}

TEST_F(Weapons, AReloadStopsTheFiringAndASwitchAbandonsIt) {
  Seat& seat = begin(armed(""));
  tap(seat, {.fire = true});
  tap(seat, {.reload = true}, 0.1);
  use(seat, 0.7, {.fire = true});
  EXPECT_EQ(pawn_of(seat).get(kAmmo), 11);
  use(seat, 0.5, {});
  EXPECT_EQ(pawn_of(seat).get(kAmmo), 12);

  tap(seat, {.fire = true});
  tap(seat, {.reload = true});
  tap(seat, {.next = true});
  tap(seat, {.next = true}, 2);
  EXPECT_EQ(pawn_of(seat).get(kAmmo), 11);
}

TEST_F(Weapons, APawnHoldsOnlyWhatItCarries) {
  Seat& seat = begin(armed("", "carried = 'found'"));
  use(seat, 0.3, {.next = true, .select = 2});
  EXPECT_EQ(pawn_of(seat).get(kHeld), Held::rifle);
  pawn_of(seat).set(found, true);
  use(seat, 0.3, {.select = 2});
  EXPECT_EQ(pawn_of(seat).get(kHeld), Held::launcher);
  pawn_of(seat).set(found, false);
  use(seat, 0.3, {});
  EXPECT_EQ(pawn_of(seat).get(kHeld), Held::rifle);
}

TEST_F(Weapons, EachPelletHurtsWithinItsRangeAndCone) {
  Seat& seat = begin(armed("pellets = 8\nspread = 0.05\ndamage = 3\nrange = 6\nhit_effect = 'Spark'"));
  const Actor target = spawn(kEnemy, {5, 0, 0});
  Instigator by;
  const Subscription hurting = world().combat().on_damage([&](const Damage& blow) { by = blow.by; });
  use(seat, 1, {});
  tap(seat, {.fire = true});
  EXPECT_EQ(target.get(kHealth), 1000000 - 24);
  EXPECT_EQ(by.actor, pawn_of(seat).id());
  EXPECT_EQ(pawn_of(seat).get(kAmmo), 11);

  target.set_position({7, 0, 0});
  use(seat, 1, {});
  tap(seat, {.fire = true});
  EXPECT_EQ(target.get(kHealth), 1000000 - 24);
  EXPECT_EQ(world().pool_stats(kSpark)->activations, 8);

  rays.clear();
  tap(seat, {.fire = true, .pitch = {0.5F}});
  ASSERT_EQ(rays.size(), 8);
  for (const HitscanShot& ray : rays)
    EXPECT_LT(length(ray.end - ray.start - Vec3{std::cos(0.5F), 0, std::sin(0.5F)} * 6), 0.31);
  EXPECT_NE(rays[0].end.z, rays[1].end.z);
}

TEST_F(Weapons, ARayHitsWhatWasDrawnUnlessCompensationIsOff) {
  for (const bool compensate : {true, false}) {
    GameConfig config = armed("damage = 1");
    config.combat.shooting->compensate = compensate;
    Seat& seat = begin(config, kBadLink);
    const Actor target = spawn(kEnemy, {8, -12, 0});
    target.set_velocity({0, 6, 0});
    use(seat, 1, {});
    play(seat, 2, [&] {
      EXPECT_TRUE(seat->control(hands, {.fire = true}));
      const Vec3 way = seat->find(target.id())->render_transform().position;
      return Move{.aim = {std::atan2(way.y, way.x)}};
    });
    use(seat, 1, {});
    EXPECT_GE(rays.size(), 10);
    EXPECT_EQ(1000000 - target.get(kHealth), compensate ? static_cast<int>(rays.size()) : 0);
  }
}

TEST_F(Weapons, ARayKnocksAnEnemyBackButNotAFriendNorThroughAWall) {
  Seat& seat = begin(armed("knockback = 10", "", kYard));
  const Actor victim = pawn_of(rig->join());
  victim.set_position({3, 0, 0});
  use(seat, 1, {});
  tap(seat, {.fire = true}, 2);
  const float pushed_to = victim.position().x;
  EXPECT_NEAR(pushed_to, 5.6, 0.3);

  victim.set_team(1);
  pawn_of(seat).set_team(1);
  tap(seat, {.fire = true}, 2);
  EXPECT_EQ(rays.back().victim, victim.id());
  EXPECT_EQ(victim.position().x, pushed_to);

  GameConfig long_gun = armed("", "", kYard);
  long_gun.manifest.pools[0].sockets[0].offset.position = {12, 0, 0};
  tap(begin(long_gun), {.fire = true});
  EXPECT_NEAR(rays.at(0).end.x, 10, 0.01);
}

TEST_F(Weapons, ARayNamesAHiddenPawnToTheRulesButNotToClients) {
  Seat& seat = begin(armed("", "", kYard));
  const Actor victim = pawn_of(rig->join());
  Seat& witness = rig->join();
  victim.set_position({3, 0, 0});
  pawn_of(witness).set_position({0, 30, 0});
  std::vector<ActorId> named;
  const auto listening =
      witness->on_event(hitscan_event(), [&](const HitscanShot& shot) { named.push_back(shot.victim); });
  use(seat, 1, {});
  tap(seat, {.fire = true}, 1);
  victim.hide_from(witness->player_id());
  tap(seat, {.fire = true}, 1);
  EXPECT_EQ(rays.back().victim, victim.id());
  EXPECT_EQ(named, (std::vector{victim.id(), ActorId()}));
}

TEST_F(Weapons, AClientReadsThemFromTheManifestAndResolvingTwiceChangesNothing) {
  const GameConfig once = *resolve(armed("pellets = 3"), schema), twice = *resolve(once, schema);
  EXPECT_EQ(once.manifest.events, twice.manifest.events);
  EXPECT_EQ(once.manifest.steps, twice.manifest.steps);
  EXPECT_EQ(shooting_rule(*begin(twice)->manifest()), once.combat.shooting);
  EXPECT_THAT(detail::check_report(once), ::testing::ContainsRegex(R"("pellets": *3)"));
}

TEST_F(Weapons, TheStepSurvivesAnySettingsThatAManifestCanHold) {
  for (const double number : {-1e7, 0.0, 1e7}) {
    Manifest hostile = resolve(armed(""), schema)->manifest;
    for (auto& [name, settings] : hostile.sections) {
      for (auto& [key, value] : settings) {
        if (std::holds_alternative<double>(value)) value = number;
      }
    }
    hostile.sections.erase("weapons.2");
    const Schema before = schema;
    schema.movement(
        "hands", {.fields = {kHeld, kAmmo}, .moves = false},
        [rule = *shooting_rule(hostile)](PawnStep& pawn, const Message& input) { run_step(rule, pawn, input); });
    Seat& seat =
        begin(game(std::string(kArmoury) + "[weapons.gun]\n[stock.shooting]\ninput = 'hands'\nfire = 'reload'"));
    use(seat, 1, {.fire = true, .previous = true});
    EXPECT_EQ(rays.size(), number > 0 ? WeaponConfig::kMaxPellets : 0);
    schema = before;
  }
}

TEST_F(Weapons, AMistakeIsRefusedWithItsPlaceAndCause) {
  const auto refusal = [&](const GameConfig& config) {
    const auto resolved = resolve(config, schema);
    return resolved ? "" : resolved.error().message;
  };
  const std::string gun = "[weapons.gun]\n";
  for (const auto& [message, cause] : {
           std::pair{refusal(armed("pellets = 25")), "[weapons.rifle] pellets is 25, expected a number from 1 to 24"},
           {refusal(armed("hit_effect = 'Sparks'")), R"(did you mean "Spark"?)"},
           {refusal(armed("carried = 'ammo'")), "whose type is int"},
           {refusal(armed("", "damage = 5")), "damage is for hitscan weapons"},
           {refusal(armed("", "", gun)), R"(values = ["rifle", "launcher", "gun"])"},
           {refusal(game(gun + "[weapons.club]")), R"(values = ["gun", "club"])"},
           {refusal(game(gun + "[stock.shooting]\ncooldown = 1")), "cooldown belongs in each [weapons.NAME]"},
           {refusal(game(gun + "[stock.shooting]\nselect = 'fire'")), "whose type is bool"},
           {refusal(game(gun + "[stock.shooting]\nhits = ['Enemi']")), R"(did you mean "Enemy"?)"},
       }) {
    EXPECT_THAT(message, ::testing::AllOf(::testing::StartsWith("game.toml:"), ::testing::HasSubstr(cause)));
  }
  EXPECT_EQ(refusal(game(gun)), "");
}

}  // namespace
}  // namespace tidepool::testing
