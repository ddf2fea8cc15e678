// What arrives as a player leaves, a match ends or a server stops.
#include <future>

#include "tests/systems/replicated/fixture.hpp"
#include "tidepool/levels.hpp"

namespace tidepool::testing {
namespace {

class Leaving : public Replicated {
 protected:
  /// The values of the orders that the server hears from now on.
  std::vector<int>& hear_orders() {
    world().on_event(order, [this](Player /*player*/, const Thing& thing) { orders_.push_back(thing.value); }).keep();
    return orders_;
  }
  void run_to_end(Seat& seat) {
    ASSERT_TRUE(rig().step_until([&] { return seat->disconnect_reason() != nullptr; }));
  }

 private:
  std::vector<int> orders_;
};

TEST_F(Leaving, AnEventSentInTheTickOfAKickArrives) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    restart(seed);
    Seat& seat = join(seed > 1 ? kBadLink : LinkFaults{});
    const Log& log = listen(seat);
    rig().rules.leaving = [&](Player player, const Disconnect& /*why*/) { ASSERT_TRUE(player.send(note, {4})); };
    const Player player = rig().player_of(seat);
    // The client will never hear of this actor, and the events behind that one must not wait for it.
    ASSERT_TRUE(player.send(note, {1}) && spawn(bullet).send(note, {2}) && world().send(note, {3}));
    player.kick("bye");
    run_to_end(seat);
    EXPECT_THAT(log, ElementsAre("note 1", "note 2", "note 3", "note 4"));
    EXPECT_EQ(seat->disconnect_reason()->message, "bye");
  }
}

TEST_F(Leaving, AnEventSentJustBeforeOrDuringAShutdownArrives) {
  Seat& seat = join(kBadLink);
  const Log& log = listen(seat);
  rig().rules.leaving = [&](Player player, const Disconnect& /*why*/) { ASSERT_TRUE(player.send(note, {2})); };
  ASSERT_TRUE(world().send(note, {1}));
  rig().server.shut_down("closing");
  run_to_end(seat);
  EXPECT_THAT(log, ElementsAre("note 1", "note 2"));
  EXPECT_EQ(seat->disconnect_reason()->reason, DisconnectReason::shutdown);
}

TEST_F(Leaving, AClientThatIsKickedOrShutOutInAnOutageLearnsWhyAndGetsItsEvents) {
  for (const DisconnectReason reason : {DisconnectReason::kicked, DisconnectReason::shutdown}) {
    restart(1);
    rig().resumes = true;
    Seat& seat = join(kSlowLink);
    const Log& log = listen(seat);
    rig().set_faults(seat, {.loss = 1});
    ASSERT_TRUE(world().send(note, {1}));
    step(kSecond);
    if (reason == DisconnectReason::kicked) rig().player_of(seat).kick("bye");
    if (reason == DisconnectReason::shutdown) rig().server.shut_down("bye");
    step(2 * kSecond);
    seat.faults = kSlowLink;  // Only a new connection gets through.
    run_to_end(seat);
    EXPECT_EQ(to_string(seat->disconnect_reason()->reason), to_string(reason));
    EXPECT_EQ(seat->disconnect_reason()->message, "bye");
    EXPECT_THAT(log, ElementsAre("note 1"));
  }
}

TEST_F(Leaving, EveryEventThatAClientSentAcrossTheEndOfAMatchArrivesOnceItHasEntered) {
  Seat& seat = join({.delay = 150ms});
  const std::vector<int>& heard = hear_orders();
  world().on_event(order, [](Player player, const Thing& /*thing*/) { EXPECT_TRUE(player.entered()); }).keep();
  std::vector<int> accepted;
  for (int tick = 0; tick < 10 * kSecond; ++tick) {
    if (tick % kSecond == 7) world().levels().reset_match();
    if (seat->send(order, {tick})) accepted.push_back(tick);
    step();
  }
  step(5 * kSecond);
  EXPECT_GT(accepted.size(), 40U);
  EXPECT_EQ(heard, accepted);
}

TEST_F(Leaving, EventsThatWaitForTheirRateWhenTheClientLeavesArriveBeforeItsPlayerGoes) {
  Seat& seat = join();
  const std::vector<int>& heard = hear_orders();
  rig().set_faults(seat, {.loss = 1});
  std::size_t accepted = 0;
  for (int tick = 0; tick < 3 * kSecond; ++tick, step()) accepted += seat->send(order, {}) ? 1U : 0U;
  seat->disconnect();
  rig().set_faults(seat, {});
  ASSERT_TRUE(rig().step_until([&] { return world().player_count() == 0; }, 5 * kSecond));
  EXPECT_GT(accepted, 15U);
  EXPECT_EQ(heard.size(), accepted);
}

TEST_F(Leaving, WhatAMatchsLastTickWroteReachesEveryClientBeforeTheNextMatch) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    restart(seed);
    Seat& seat = join(seed > 2 ? kBadLink : LinkFaults{},
                      {.delivery = seed % 2 == 0 ? Delivery::on_render_time : Delivery::on_arrival});
    step(kSecond);
    int last_phase = 0;
    std::vector<int> last_board;
    const auto began = seat->on_match([&](const Match& /*match*/) {
      last_phase = seat->get(phase);
      last_board = values(seat->items(board));
    });
    world().set(phase, 9);
    ASSERT_TRUE(world().list(board).add({7}));
    world().levels().reset_match();
    ASSERT_TRUE(settle());
    EXPECT_EQ(last_phase, 9);
    EXPECT_THAT(last_board, ElementsAre(7));
    EXPECT_EQ(seat->get(phase), 1);
    EXPECT_THAT(seat->items(board), IsEmpty());
  }
}

TEST_F(Leaving, WorkPostedBeforeAShutdownRunsAndLaterWorkIsRefusedEvenOnceTheServerHasGone) {
  join();
  bool ran = false;
  std::promise<void> gone;
  std::future<Result<void>> late;
  rig().rules.leaving = [&](Player /*player*/, const Disconnect& /*why*/) {
    late = std::async(std::launch::async, [&gone, &old = world()] {
      gone.get_future().wait();
      return old.post([](World& /*world*/) {});
    });
  };
  ASSERT_TRUE(world().post([&](World& /*world*/) { ran = true; }));
  rig().server.shut_down("closing");
  EXPECT_TRUE(ran);
  EXPECT_EQ(failure(world().post([](World& /*world*/) {})), ErrorCode::refused);
  restart(2);
  gone.set_value();
  EXPECT_EQ(failure(late.get()), ErrorCode::refused);
}

}  // namespace
}  // namespace tidepool::testing
