// Events on the render timeline.
#include "tests/feel/play/shooting_range.hpp"
#include "tidepool/levels.hpp"

namespace tidepool::testing {
namespace {

using OnRenderTime = ShootingRange;

TEST_F(OnRenderTime, ABulletStaysUntilItIsDrawnHittingAndItsSparkAndDamageComeInThatFrame) {
  start(game(""));
  Seat& seat = join({.delay = 75ms, .jitter = 30ms});
  const Actor shooter = spawn(kEnemy, {0, 10, 0}), target = spawn(kEnemy, {12, 10, 0});
  watch(1);
  const ActorId bullet = world().combat().fire(shooter.id(), kBullet)->id();
  std::vector<float> drawn_at;
  std::vector<double> moments;
  const auto note = [&] { moments.push_back(seat->render_time()); };
  const Subscription gone = seat->on_remove(kBullet, [&](ActorView /*actor*/, Cause /*cause*/) { note(); });
  const Subscription spark = seat->on_activate(kSpark, [&](ActorView actor) {
    EXPECT_LT(actor.effect()->age, 1.1 * kFrame);
    note();
  });
  const Subscription hurt = seat->on_change(kHealth, [&](ActorView /*actor*/, int /*was*/, int /*now*/) { note(); });
  watch(1.5, [&] {
    if (const auto view = seat->find(bullet)) drawn_at.push_back(view->render_transform().position.x);
    EXPECT_EQ(seat->find(target.id())->get(kHealth), moments.empty() ? 1000000 : 999999);
  });
  ASSERT_EQ(moments.size(), 3);
  EXPECT_THAT(moments, ::testing::Each(moments[0]));
  EXPECT_NEAR(drawn_at.front(), 0, 45 * kFrame);
  EXPECT_NEAR(drawn_at.back(), 11.6, 45 * kFrame);
  EXPECT_EQ(std::ranges::adjacent_find(drawn_at, std::greater_equal{}), drawn_at.end());
  EXPECT_EQ(seat.story(bullet), "spawn remove:hit");
}

TEST_F(OnRenderTime, NothingIsDeliveredBeforeItsTickAndNothingIsLost) {
  start(game(""));
  Seat& seat = join(kBadLink);
  const Actor enemy = spawn(kEnemy, {});
  std::vector<ActorId> visitors;
  std::vector<int> numbers;
  rig->rules.ticking = [&] {
    const auto tick = static_cast<int>(world().tick());
    enemy.set(kHealth, tick);
    if (tick % 5 != 0) return;
    visitors.push_back(world().activate(kEnemy, {.lifespan = tick % 3 * 0.05 + 0.01})->id());
    ASSERT_TRUE(enemy.send(told, {static_cast<int>(visitors.size())}));
    ASSERT_TRUE(enemy.list(notes).add({tick}));
  };
  const Subscription heard = seat->on_event(told, [&](const Note& note) { numbers.push_back(note.number); });
  const auto check = [&] {
    const double reached = seat->render_time() + 0.01;
    for (const Event& event : seat->events())
      EXPECT_LE(static_cast<double>(event.tick), reached) << static_cast<int>(event.kind);
    const auto view = seat->find(enemy.id());
    if (!view) return;
    EXPECT_LE(view->get(kHealth), reached);
    for (const ItemView& item : view->items(notes)) EXPECT_LE(item.get(notes).number, reached);
  };
  watch(10, check);
  rig->rules.ticking = {};
  watch(2, check);
  for (const ActorId id : visitors) EXPECT_EQ(seat.story(id), "spawn remove:expired");
  EXPECT_EQ(numbers.size(), visitors.size());
  EXPECT_TRUE(std::ranges::is_sorted(numbers));
  EXPECT_EQ(seat->find(enemy.id())->items(notes).size(), visitors.size());
  EXPECT_EQ(seat->find(enemy.id())->get(kHealth), enemy.get(kHealth));
}

TEST_F(OnRenderTime, AFieldThatChangesInEveryTickIsReportedInEveryTick) {
  start(game(""));
  Seat& seat = join(kSlowLink, {.min_delay = 200ms});
  const Actor enemy = spawn(kEnemy, {});
  rig->rules.ticking = [&] { enemy.set(kHealth, static_cast<int>(world().tick())); };
  watch(1);
  watch(2, [&] { EXPECT_EQ(seat->find(enemy.id())->get(kHealth), static_cast<int>(seat->render_time() + 1e-3)); });
}

TEST_F(OnRenderTime, AOneShotThatWaitsForItsEndIsNotConfirmedPastIt) {
  start(game(""));
  Seat& seat = join({}, {.min_delay = 200ms});
  spawn(kEnemy, {}).set_velocity({1, 0, 0});
  const ActorId spark = spawn(kSpark, {}).id();
  int frames_past_its_end = 0;
  watch(1, [&] {
    const auto view = seat->find(spark);
    if (!view) return;
    const Tick end = view->born().tick + 9;
    frames_past_its_end += seat->tick() > end ? 1 : 0;
    EXPECT_LT(view->confirmed_tick(), end);
  });
  EXPECT_GT(frames_past_its_end, 0);
}

TEST_F(OnRenderTime, AOneShotWhoseEndFallsInALossStillPlaysToItsEnd) {
  start(game(""));
  Seat& seat = join({.delay = 30ms, .loss = 0.4}, {.min_delay = 250ms});
  rig->rules.ticking = [&] { spawn(kSpark, {}); };
  int ended = 0;
  const Subscription gone = seat->on_remove(kSpark, [&](ActorView spark, Cause cause) {
    ++ended;
    EXPECT_EQ(cause, Cause::expired);
    EXPECT_GE(seat->render_time() + 0.01, static_cast<double>(spark.born().tick + 9));
  });
  watch(20);
  EXPECT_GT(ended, 400);
}

TEST_F(OnRenderTime, ADisconnectAndTheEndOfAMatchWaitForNothing) {
  start(game(kYard));
  Seat& seat = join({}, {.min_delay = 250ms});
  const ActorId early = spawn(kEnemy, {}).id();
  watch(1);
  world().levels().reset_match();
  rig->step(2);
  EXPECT_EQ(seat.story(early), "spawn remove:cleared");
  watch(1);
  const ActorId late = spawn(kEnemy, {}).id();
  rig->step();
  EXPECT_EQ(seat.story(late), "");
  seat->disconnect();
  rig->step();
  EXPECT_EQ(seat.story(late), "spawn remove:disconnected");
}

TEST_F(OnRenderTime, ItHoldsAgainSoonAfterTheServerHasStalled) {
  start(game(""));
  Seat& seat = join({}, {.min_delay = 150ms});
  const Actor enemy = spawn(kEnemy, {});
  rig->rules.ticking = [&] { enemy.set(kHealth, static_cast<int>(world().tick())); };
  watch(1);
  rig->stall_server(1900ms);
  watch(1.9 + 0.6);
  watch(1, [&] { EXPECT_NEAR(seat->find(enemy.id())->get(kHealth), seat->render_time() - 0.5, 0.51); });
}

TEST_F(OnRenderTime, AScaleAndTheLossOfOwnerOnlyFieldsWaitToo) {
  start(game(""));
  Seat& seat = join(kSlowLink, {.min_delay = 200ms});
  const Actor actor = *world().activate(kPawn, {.owner = seat->player_id()});
  actor.set(kAmmo, 3);
  watch(1);
  actor.set_owner({});
  actor.set_transform({.scale = {2, 2, 2}});
  watch(1, [&] {
    const ActorView view = *seat->find(actor.id());
    EXPECT_EQ(view.get(kAmmo), view.owner() ? 3 : 12);
    EXPECT_EQ(view.render_transform().scale.x, view.owner() ? 1 : 2);
  });
  EXPECT_FALSE(seat->find(actor.id())->owner());
}

}  // namespace
}  // namespace tidepool::testing
