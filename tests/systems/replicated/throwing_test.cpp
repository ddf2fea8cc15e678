// A callback that throws costs only itself: the tick or poll goes on to its end, and then throws.
#include "tests/systems/replicated/fixture.hpp"
#include "tidepool/init_states.hpp"
#include "tidepool/levels.hpp"

namespace tidepool::testing {
namespace {

using Throwing = Replicated;

const auto kThrow = [](auto&&... /*anything*/) { throw std::runtime_error("oops"); };

TEST_F(Throwing, ARuleOrCallbackOnTheServerLosesNothingElseOfItsTick) {
  Seat& seat = join();
  int others = 0;
  const auto count = [&](auto&&... /*anything*/) { ++others; };
  const std::vector<std::function<void()>> traps{
      [&] { ASSERT_TRUE(world().post(kThrow) && world().post(count)); },
      [&] {
        world().on_activate(flag, kThrow).keep();
        world().on_activate(flag, count).keep();
        spawn(flag);
      },
      [&] {
        world().on_event(order, kThrow).keep();
        world().on_event(order, count).keep();
        ASSERT_TRUE(seat->send(order, {}));
      },
      [&] {
        ASSERT_TRUE(world().after(0, kThrow) && world().after(0, count));
        step();
      },
      [&] {
        rig().rules.joining = rig().rules.entering = kThrow;
        rig().rules.leaving = kThrow;
        world().add_player("bot")->kick("");
        ASSERT_TRUE(world().post(count));
      },
      [&] {
        rig().rules.ticking = kThrow;
        ASSERT_TRUE(world().post(count));
      },
  };
  int value = 1;
  for (const auto& trap : traps) {
    trap();
    world().set(phase, ++value);
    const Tick tick = world().tick();
    EXPECT_THROW(step(), std::runtime_error);
    EXPECT_EQ(world().tick(), tick + 1);
    EXPECT_EQ(std::exchange(others, 0), 1);
    seat->poll(rig().now());
    EXPECT_EQ(seat->get(phase), value);
  }
  rig().rules.ticking = {};
  EXPECT_TRUE(settle());
  EXPECT_EQ(world().player_count(), 1U);
  EXPECT_THROW(rig().server.shut_down("closing"), std::runtime_error);
  step(2);
  EXPECT_EQ(seat->disconnect_reason()->reason, DisconnectReason::shutdown);
}

TEST_F(Throwing, AnAdmissionRuleRefusesItsClient) {
  rig().rules.admitting = [](const JoinRequest& /*request*/) -> Result<void> { throw std::runtime_error("secret"); };
  Seat& seat = rig().dial();
  EXPECT_THROW(step(10), std::runtime_error);
  step(2);
  EXPECT_EQ(seat->disconnect_reason()->reason, DisconnectReason::refused);
  EXPECT_THAT(seat->disconnect_reason()->message, ::testing::Not(::testing::HasSubstr("secret")));
}

TEST_F(Throwing, ACallbackOnAClientLosesNoOtherEventOfItsPoll) {
  Seat& seat = join();
  const auto trap = seat->on_activate(hero, kThrow);
  const Log& log = listen(seat);
  spawn(hero);
  ASSERT_TRUE(world().send(note, {1}));
  EXPECT_THROW(step(), std::runtime_error);
  ASSERT_TRUE(world().send(note, {2}));
  step();
  EXPECT_THAT(log, ElementsAre("+Hero", "note 1", "note 2"));
}

TEST_F(Throwing, AnInitStateHandlerLeavesTheMachineRunning) {
  int steps = 0;
  const auto handler = [&](const InitStep& /*step*/) {
    if (++steps == 1) throw std::runtime_error("oops");
  };
  ASSERT_TRUE(world().init_states().add(hero, {.name = "body", .coordinates = true, .handler = handler}));
  const Actor first = spawn(hero);
  EXPECT_THROW(step(), std::runtime_error);
  const Actor second = spawn(hero);
  step();
  for (const Actor& actor : {first, second})
    EXPECT_TRUE(world().init_states().reached(actor.id(), "body", kGameplayReady));
}

}  // namespace
}  // namespace tidepool::testing
