// Going on as the same player after a link has dropped.
#include "common/protocol/control.hpp"
#include "tests/feel/play/shooting_range.hpp"
#include "tidepool/levels.hpp"

namespace tidepool::testing {
namespace {

class Resuming : public ShootingRange {
 protected:
  /// Its present connections never work again, as when its address has changed. New ones do.
  void move_house(Seat& seat, const LinkFaults& faults) {
    rig->set_faults(seat, kNoLink);
    seat.faults = faults;
  }
  /// An outage, after which only a connection that is dialled from then on works.
  void outage(Seat& seat, double seconds, const std::function<void()>& meanwhile = {}) {
    rig->set_faults(seat, kNoLink);
    watch(seconds, meanwhile);
    seat.faults = kBadLink;
  }
};

TEST_F(Resuming, AfterTenSecondsTheClientHasItsPawnAndHearsOnlyTheDifference) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    start(game(kStock), seed);
    Seat& seat = join(kBadLink);
    std::vector<Actor> walkers;
    for (int i = 0; i < 30; ++i) {
      // They cross cells during the outage.
      walkers.push_back(spawn(kEnemy, {-20, static_cast<float>(i) * 3 - 45, 0}));
      walkers.back().set_velocity({static_cast<float>(i % 4), 0, 0});
    }
    const Actor hurt = walkers[0], doomed = spawn(kEnemy, {5, 5, 0});
    ASSERT_TRUE(hurt.list(notes).add({1}));
    hold(seat, 2, {.x = 1});
    const ActorId pawn = seat->pawn()->id();
    seat.heard.clear();

    rig->set_faults(seat, kNoLink);
    hurt.set(kHealth, 5);
    ASSERT_TRUE(hurt.list(notes).add({2}));
    doomed.deactivate();
    const Actor newborn = spawn(kEnemy, {1, 1, 0});
    hold(seat, 10, {});
    EXPECT_EQ(seat->state(), ConnectionState::resuming);
    // The link comes back as it was, or with another address.
    seat.faults = kBadLink;
    if (seed % 2 == 0) rig->set_faults(seat, kBadLink);
    for (const Actor& walker : walkers) walker.set_velocity({});
    hold(seat, 8, {});

    ASSERT_EQ(seat->state(), ConnectionState::joined);
    EXPECT_EQ(seat->pawn()->id(), pawn);
    EXPECT_EQ(drawn(seat), pawn_of(seat).position());
    EXPECT_EQ(world().player_count(), 1);
    if (seed % 2 == 1) {
      EXPECT_EQ(rig->server.stats().resumes, 1);
    }
    EXPECT_EQ(seat.count(EventKind::link_lost), 1);
    EXPECT_EQ(seat.count(EventKind::resumed), 1);
    EXPECT_EQ(seat.count(EventKind::activate), 1);
    EXPECT_EQ(seat.count(EventKind::remove), 1);
    EXPECT_EQ(seat.count(EventKind::items_added), 1);
    EXPECT_EQ(seat.count(EventKind::items_removed), 0);
    EXPECT_EQ(seat.story(hurt.id()), "health=5");
    EXPECT_EQ(seat.story(doomed.id()), "remove:released");
    EXPECT_TRUE(seat->find(newborn.id()));
    EXPECT_EQ(seat->find(hurt.id())->items(notes).size(), 2);
    for (const Actor& walker : walkers)
      EXPECT_LT(length(seat->find(walker.id())->render_transform().position - walker.position()), 0.02);
    EXPECT_TRUE(rig->settle());
  }
}

TEST_F(Resuming, ReliableEventsArriveOnceAndInOrderBothWaysThroughManyMoves) {
  start(game(""));
  Seat& seat = join(kBadLink);
  int sent_down = 0, sent_up = 0, got_down = 0, got_up = 0;
  const Subscription down = seat->on_event(told, [&](const Note& note) { EXPECT_EQ(note.number, ++got_down); });
  const Subscription up =
      world().on_event(asked, [&](Player /*player*/, const Note& note) { EXPECT_EQ(note.number, ++got_up); });
  rig->rules.ticking = [&] {
    ASSERT_TRUE(world().send(told, {++sent_down}));
    ASSERT_TRUE(seat->send(asked, {++sent_up}));
  };
  // Some moves come in the middle of a resume.
  for (int i = 0; i < 30; ++i) {
    move_house(seat, kBadLink);
    watch(2 + 0.04 * i);
  }
  rig->rules.ticking = {};
  watch(15);
  EXPECT_EQ(seat->state(), ConnectionState::joined);
  EXPECT_GT(rig->server.stats().resumes, 10);
  EXPECT_EQ(got_down, sent_down);
  EXPECT_EQ(got_up, sent_up);
}

TEST_F(Resuming, AMatchThatBeginsDuringTheOutageIsEnteredAfterIt) {
  start(game(kStock + kYard));
  Seat& seat = join(kBadLink);
  const ActorId old = seat->pawn()->id();
  rig->set_faults(seat, kNoLink);
  world().levels().reset_match();
  outage(seat, 5);
  watch(8);
  EXPECT_EQ(seat->match().number, 2);
  EXPECT_THAT(seat.story(old), ::testing::EndsWith("remove:cleared"));
  EXPECT_EQ(seat->pawn()->id(), pawn_of(seat).id());
}

TEST_F(Resuming, TheGraceMayOutlastTheConnectionAndThenThePawnIsFreed) {
  GameConfig config = game("");
  config.settings.timeout = 3;
  config.settings.resume_grace = 20;
  start(config);
  Seat& seat = join(kSlowLink, {.timeout = 60s, .connect_timeout = 1s});
  const Actor pawn = pawn_of(seat);
  outage(seat, 15);
  watch(10);
  EXPECT_EQ(seat->state(), ConnectionState::joined);
  ASSERT_TRUE(pawn.active());

  outage(seat, 19.5);
  EXPECT_TRUE(pawn.active());
  outage(seat, 1);
  EXPECT_FALSE(pawn.active());
  watch(3);
  EXPECT_EQ(seat->disconnect_reason()->reason, DisconnectReason::not_resumed);
  EXPECT_THAT(seat.story(pawn.id()), ::testing::EndsWith("remove:disconnected"));
}

TEST_F(Resuming, AShortGraceRefusesALateReturn) {
  GameConfig config = game("");
  config.settings.resume_grace = 4;
  start(config);
  Seat& seat = join(kSlowLink, {.connect_timeout = 1s});
  outage(seat, 6);
  watch(3);
  EXPECT_THAT(seat->disconnect_reason()->message, ::testing::HasSubstr("resume_grace (4 s)"));
  EXPECT_EQ(world().player_count(), 0);
}

TEST_F(Resuming, TheClientGivesUpAtItsTimeout) {
  start(game(""));
  Seat& seat = join(kSlowLink, {.timeout = 8s});
  outage(seat, 7.9);
  EXPECT_EQ(seat->state(), ConnectionState::resuming);
  outage(seat, 0.2);
  EXPECT_EQ(seat->disconnect_reason()->reason, DisconnectReason::timed_out);
}

TEST_F(Resuming, WithoutTheSecretNobodyTakesASession) {
  struct Caller : TransportListener {
    void on_open(PeerId /*peer*/) override { open = true; }
    void on_message(PeerId /*peer*/, Channel /*channel*/, detail::ByteView bytes) override {
      answer = std::get<Disconnect>(*detail::ControlCodec().decode(bytes, 4096));
    }
    void on_close(PeerId /*peer*/, CloseReason /*reason*/) override {}
    bool open = false;
    Disconnect answer;
  };
  start(game(""));
  Seat& seat = join({});
  for (const Bytes& secret : {Bytes(), Bytes(16, 1)}) {
    Caller caller;
    const MemoryLink::ClientEnd end = rig->link.dial();
    watch(0.3, [&] {
      end.transport->poll(rig->now(), caller);
      if (std::exchange(caller.open, false))
        end.transport->send(end.peer, Channel::control, detail::encode(detail::Resume{seat->player_id(), secret, 1}));
    });
    EXPECT_EQ(caller.answer.reason, DisconnectReason::not_resumed);
  }
  EXPECT_EQ(seat->state(), ConnectionState::joined);
  EXPECT_EQ(rig->server.stats().resumes, 0);
}

TEST_F(Resuming, AStallOfTheClientsOwnIsNoDroppedLink) {
  start(game(""));
  Seat& seat = join(kBadLink);
  seat.stalled = true;
  watch(10);
  seat.stalled = false;
  watch(1);
  EXPECT_EQ(seat.count(EventKind::link_lost), 0);
}

}  // namespace
}  // namespace tidepool::testing
