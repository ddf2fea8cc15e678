// Levels that clients load, and matches that leave nothing behind.
#include "tests/systems/replicated/fixture.hpp"
#include "tidepool/levels.hpp"

namespace tidepool::testing {
namespace {

constexpr LinkFaults kFifthLost{.delay = 50ms, .jitter = 20ms, .loss = 0.2};

class Matches : public Replicated {
 protected:
  Matches() {
    const LevelMesh ground{{{-50, -50, 0}, {50, -50, 0}, {50, 50, 0}, {-50, 50, 0}}, {{0, 1, 2}, {0, 2, 3}}};
    config.levels = {{"Beach", "/Game/Beach", ground}, {"Cave", "/Game/Cave", ground, false}};
  }

  void give_pawns() {
    rig().rules.entering = [this](Player player) { player.possess(spawn(pawn)); };
  }

  /// A client that takes its time over each level. It has been told of the first.
  Seat& dial_loader(const LinkFaults& faults = {}) {
    Seat& seat = rig().dial(faults, {.loads_levels = true});
    EXPECT_TRUE(rig().step_until([&] { return seat->loading(); }));
    return seat;
  }

  void finish_loading(Seat& seat) {
    seat->level_loaded(seat->match().level);
    EXPECT_TRUE(rig().step_until([&] { return seat->pawn().has_value(); }));
  }

  /// Whenever the client is told of a match or an actor, all its actors must be of the level that it knows. `change` is
  /// the last tick on the beach, or zero.
  void forbid_mixing(Seat& seat, const Tick& change) {
    const auto check = [&, this](const Event& event) {
      if (event.kind != EventKind::match && event.kind != EventKind::activate) return;
      const bool in_cave = seat->match().level == "Cave";
      for (const PoolId pool : {pawn, bullet, spark, hero}) {
        for (const ActorView& actor : seat->actors(pool)) EXPECT_EQ(change != 0 && actor.born().tick > change, in_cave);
      }
    };
    seat->on_event(check).keep();
  }

  Levels& levels() { return world().levels(); }
};

TEST_F(Matches, AClientLearnsTheLevelAndGetsNoStateOrPawnUntilItHasLoadedIt) {
  give_pawns();
  const Actor actor = spawn(part);
  Seat& seat = dial_loader();
  EXPECT_EQ(seat->match().asset, "/Game/Beach");
  EXPECT_EQ(*seat->match().mesh, config.levels[0].mesh);
  EXPECT_TRUE(seat->match().new_level);
  EXPECT_EQ(seat.count(EventKind::match), 1U);
  seat->level_loaded("Cave");
  step(2 * kSecond);
  EXPECT_EQ(seat->stats().state_packets, 0U);
  EXPECT_FALSE(rig().player_of(seat).entered());
  EXPECT_FALSE(rig().player_of(seat).possess(actor));
  EXPECT_EQ(stats_of(pawn).active, 0U);
  EXPECT_EQ(failure(seat->send(move, {})), ErrorCode::not_connected);
  finish_loading(seat);
  EXPECT_EQ(seat.story(actor.id()), "enter");
}

TEST_F(Matches, InAGameWithNoLevelsAPlayerEntersAsItJoins) {
  config.levels.clear();
  Log log;
  rig().rules.joining = [&](Player player) { log.emplace_back(player.entered() ? "join" : "early"); };
  rig().rules.entering = [&](Player /*player*/) { log.emplace_back("enter"); };
  Seat& seat = join({}, {.loads_levels = true});
  EXPECT_THAT(take(log), ElementsAre("join", "enter"));
  EXPECT_EQ(levels().name(), "");
  levels().reset_match();
  step(3);
  EXPECT_THAT(log, ElementsAre("enter"));
  EXPECT_EQ(seat->match().number, 2U);
  EXPECT_EQ(join()->match().number, 2U);
}

TEST_F(Matches, AnUnknownOrRepeatedLevelIsRefused) {
  EXPECT_TRUE(mentions(levels().change("Cove").error().message, {"did you mean \"Cave\""}));
  config.levels[1].name = "Beach";
  EXPECT_TRUE(mentions(resolve(config, schema).error().message, {"\"Beach\" is declared twice"}));
}

TEST_F(Matches, AResetDeactivatesEveryActorAndKeepsThePlayers) {
  give_pawns();
  Seat& seat = join();
  const Player player = rig().player_of(seat);
  const Player bot = *world().add_player("bot");
  const Actor first = *player.pawn();
  bool timer_fired = false;
  const auto leftover = world().on_deactivate(pawn, [&](Actor /*actor*/) {
    EXPECT_EQ(failure(world().activate(bullet)), ErrorCode::refused);
    ASSERT_TRUE(world().after(0.1, [&] { timer_fired = true; }));
  });
  ASSERT_TRUE(world().after(1, [&] { timer_fired = true; }) && world().list(board).add({1}) &&
              player.list(bank).add({2}));
  world().set(phase, 5);
  player.set(score, 7);
  step();
  first.set(health, 0);
  levels().reset_match();
  step();
  EXPECT_EQ(stats_of(pawn).active, 0U);
  EXPECT_EQ(seat.story(first.id()), "spawn health=0 remove:cleared");
  EXPECT_EQ(seat.heard.back().kind, EventKind::match);
  EXPECT_FALSE(seat->match().new_level || seat->loading());
  step(2 * kSecond);
  EXPECT_FALSE(timer_fired);
  EXPECT_EQ(levels().match_number(), 2U);
  EXPECT_TRUE(bot.pawn() && seat->pawn());
  EXPECT_EQ(seat->get(phase), 1);
  EXPECT_THAT(seat->items(board), IsEmpty());
  EXPECT_EQ(seat->find(player.id())->get(score), 7);
  EXPECT_THAT(values(seat->find(player.id())->items(bank)), ElementsAre(2));
  EXPECT_EQ(seat.count(EventKind::player_leave), 0U);
}

TEST_F(Matches, TheOldMatchGoesFromAClientThatLosesAllStateAndLatePacketsShowNothing) {
  Seat& seat = join();
  const Actor seen = spawn(hero);
  ASSERT_TRUE(seen.list(things).add({1}) && world().list(board).add({2}));
  world().set(phase, 5);
  ASSERT_TRUE(settle());
  Log& log = listen(seat);
  spawn(bullet, {-60, 0, 0});
  world().set(phase, 6);
  ASSERT_TRUE(world().send(blip, {3}) && world().send(note, {4}));
  const std::vector<Bytes> late = rig().step_and_withhold(seat);
  seat.loses = everything;
  ASSERT_TRUE(levels().change("Cave"));
  step();
  EXPECT_THAT(take(log), ElementsAre("note 4", "things removed 1 of 0", "things received of 0", "-Hero"));
  EXPECT_EQ(seat->get(phase), 6);
  EXPECT_EQ(seat->match().level, "Cave");
  EXPECT_THAT(seat->match().mesh->triangles, IsEmpty());
  rig().deliver(seat, late);
  step(5);
  seat.loses = {};
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat->get(phase), 1);
  EXPECT_THAT(log, ElementsAre("board removed 2 of 0", "board received of 0"));
  EXPECT_EQ(seat->stats().lives, 2U);
}

TEST_F(Matches, InputsOfTheOldMatchDoNotReachTheNewOne) {
  Seat& seat = join(kSlowLink);
  int received = 0;
  rig().rules.ticking = [&] { received += rig().player_of(seat).input(move) ? 1 : 0; };
  ASSERT_TRUE(seat->send(move, {}));
  levels().reset_match();
  step(kSecond);
  EXPECT_EQ(received, 0);
  ASSERT_TRUE(seat->send(move, {}));
  step(kSecond);
  EXPECT_EQ(received, 1);
}

TEST_F(Matches, ADelayedUnreliableEventOfTheOldMatchDoesNotReachTheNewOne) {
  Seat& seat = join();
  int received = 0;
  const auto waves = world().on_event(wave, [&](Player /*player*/, const Thing& /*thing*/) { ++received; });
  // The new match's first event is sent before the client has any of that match's state.
  const auto began = seat->on_match([&](const Match& /*match*/) { EXPECT_TRUE(seat->send(wave, {})); });
  for (int round = 1; round <= 70; ++round) {  // Event numbers wrap after 64 matches.
    Bytes delayed;
    rig().link.set_tap([&](PeerId /*client*/, Direction /*direction*/, Channel /*channel*/, auto bytes) {
      delayed.assign(bytes.begin(), bytes.end());
      return false;
    });
    ASSERT_TRUE(seat->send(wave, {}));
    rig().link.set_tap({});
    ASSERT_FALSE(delayed.empty());
    levels().reset_match();
    step(kSecond);
    ASSERT_EQ(received, round);
    rig().link.inject(seat.peer, Direction::to_server, Channel::state, delayed);
    step(2);
    ASSERT_EQ(received, round);
  }
}

TEST_F(Matches, ALoadThatIsOvertakenDoesNotCountAndAResetDoesNotRestartIt) {
  give_pawns();
  Seat& seat = dial_loader(kSlowLink);
  ASSERT_TRUE(levels().change("Cave"));
  seat->level_loaded("Beach");
  step(kSecond);
  EXPECT_FALSE(rig().player_of(seat).entered());
  levels().reset_match();
  step(kSecond);
  EXPECT_TRUE(seat->loading());
  EXPECT_FALSE(seat->match().new_level);
  finish_loading(seat);
  EXPECT_EQ(seat->match().number, 3U);
}

TEST_F(Matches, UnderLossOthersPlayOnWhileOneLoadsForTenSecondsAndNoMirrorHasAGhost) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    restart(seed);
    give_pawns();
    const std::array seats{&join(kFifthLost), &join(kFifthLost), &dial_loader(kFifthLost)};
    Seat& slow = *seats[2];
    finish_loading(slow);
    Tick change = 0;
    for (Seat* seat : seats) forbid_mixing(*seat, change);
    rig().rules.ticking = [&] {
      spawn(bullet, anywhere()).set_velocity({5, 0, 0});
      spawn(spark, anywhere());
      if (world().tick() % 20 == 0) (void)spawn(hero, anywhere()).list(things).add({});
    };
    step(3 * kSecond);
    change = world().tick();
    ASSERT_TRUE(levels().change("Cave"));
    ASSERT_TRUE(rig().step_until([&] { return slow->loading(); }));
    slow.stalled = true;
    step(10 * kSecond);
    for (Seat* seat : {seats[0], seats[1]}) {
      EXPECT_TRUE((*seat)->pawn());
      EXPECT_GT((*seat)->actors(bullet).size(), 15U);
    }
    EXPECT_EQ(stats_of(pawn).active, 2U);
    slow.stalled = false;
    finish_loading(slow);
    step(kSecond);
    rig().rules.ticking = {};
    step(2 * kSecond);
    ASSERT_TRUE(settle());
    for (Seat* seat : seats) {
      for (const PoolId pool : {pawn, bullet, spark, hero}) EXPECT_TRUE(mirrors(*seat, pool));
      for (const ActorView& actor : (*seat)->actors(hero)) EXPECT_EQ(actor.items(things).size(), 1U);
      EXPECT_EQ((*seat)->players().size(), 3U);
      EXPECT_EQ(seat->count(EventKind::player_leave), 0U);
    }
  }
}

TEST_F(Matches, APlayerThatChangesTeamAsItLoadsLearnsNothingOfItsOldTeam) {
  Seat& seat = dial_loader();
  give_pawns();
  finish_loading(seat);
  rig().player_of(seat).set_team(1);
  const auto spawn_for_team = [&] {
    const Actor actor = spawn(part);
    actor.set_team(1);
    actor.set_visibility(Visibility::team);
    return actor;
  };
  spawn_for_team();
  step(5);
  ASSERT_TRUE(levels().change("Cave"));
  step();
  rig().player_of(seat).set_team(2);
  const Actor secret = spawn_for_team();
  step(2);
  secret.deactivate();
  step();
  finish_loading(seat);
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat.story(secret.id()), "");
}

TEST_F(Matches, AnEventSentAsTheClientJoinsIsNotLostHoweverLateTheLevelComes) {
  int received = 0;
  for (int round = 0; round < 20; ++round) {
    const auto orders = world().on_event(order, [&](Player /*player*/, const Thing& /*thing*/) { ++received; });
    Seat& seat = rig().dial(kFifthLost);
    const auto joined = seat->on_joined([&] {
      EXPECT_EQ(seat->match().level, "Beach");
      EXPECT_TRUE(seat->send(order, {}));
    });
    ASSERT_TRUE(rig().step_until([&] { return received > round; }));
  }
}

}  // namespace
}  // namespace tidepool::testing
