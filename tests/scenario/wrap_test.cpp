// Counters that wrap or are cut short on the wire.
#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

class Wraps : public Scenario {
 protected:
  /// Five seconds of entities and changes on a bad link.
  void play_across() {
    Seat& seat = join(kBadLink);
    const Actor runner = *world().activate(pawn, {.velocity = {3, 0, 0}});
    Actor holder = spawn(flag);
    for (int i = 0; i < 5 * kSecond; ++i) {
      runner.set(health, i % 100);
      if (i % 5 == 0 && holder.deactivate()) holder = spawn(flag, anywhere());
      runner.set(target, holder.id());
      step();
    }
    runner.set_velocity({});
    ASSERT_TRUE(settle());
    EXPECT_TRUE(mirrors(seat, pawn));
    EXPECT_TRUE(mirrors(seat, flag));
    EXPECT_TRUE(heard_in_order(seat));
    EXPECT_GT(seat.count(EventKind::remove), 20U);
    EXPECT_LT(world().tick() - seat->complete_tick(), 5 * kSecond);
  }
};

TEST_F(Wraps, OfTheTickAreCrossed) {
  for (const int bits : {15, 16, 31, 32, 47}) {
    SCOPED_TRACE(bits);
    config.settings.first_tick = (Tick{1} << bits) - 70;
    restart(1);
    play_across();
  }
}

TEST_F(Wraps, OfTheSequenceAreCrossed) {
  for (const int first : {0x7fc0, 0xffc0, 0xffff}) {
    SCOPED_TRACE(first);
    config.settings.first_sequence = static_cast<std::uint16_t>(first);
    restart(1);
    play_across();
  }
}

TEST_F(Wraps, OfTheGenerationAreCrossed) {
  config.settings.first_generation = ActorId::kMaxGeneration - 10;
  play_across();
  EXPECT_EQ((*world().actors(flag).begin()).id().generation(), 20U);
}

TEST_F(Wraps, DoNotHideAChangeAfterALongIdle) {
  Seat& seat = join(kSlowLink);
  const Actor actor = spawn(pawn);
  for (const int idle : {70'000, 1 << 16, 1 << 15}) {
    step(idle);
    actor.set(health, idle % 100);
    actor.set_position(anywhere());
    const Tick changed = world().tick();
    step(3);
    ASSERT_TRUE(mirrors(seat, pawn));
    EXPECT_EQ(seat.heard.back().tick, changed);
  }
}

TEST_F(Wraps, DoNotBendASegmentThatOutlastsThem) {
  config.manifest.view_radius = 0;
  Seat& seat = join();
  ASSERT_TRUE(world().activate(pawn, {.velocity = {0.3F, 0, 0}}));
  for (int i = 0; i < 70; ++i) {
    step(1000);
    ASSERT_TRUE(mirrors(seat, pawn));
  }
  EXPECT_TRUE(mirrors(join(), pawn));
}

}  // namespace
}  // namespace tidepool::testing
