// A hidden actor leaves no trace in what other clients are sent, and those who may see it lose nothing.
#include "tests/systems/replicated/fixture.hpp"

namespace tidepool::testing {
namespace {

class Hiding : public Replicated {
 protected:
  /// Every packet that a player of another team gets while a hidden pawn stays alive, or else dies and respawns.
  std::vector<Bytes> overheard(Visibility visibility, bool dies) {
    restart(1);
    Seat &spy = join(), &mate = join(), &enemy = join();
    rig().player_of(spy).set_team(1);
    rig().player_of(mate).set_team(1);
    const Actor hunter = spawn(pawn), decoy = spawn(part);
    const ItemId entry = *world().list(board).add({1});
    const auto respawn = [&] {
      const Actor body = spawn(hero);
      body.set_visibility(visibility);
      if (visibility == Visibility::hidden) body.show_to(spy->player_id());
      if (visibility == Visibility::distance) body.hide_from(enemy->player_id());
      rig().player_of(spy).possess(body);
      hunter.set(target, body.id());
      EXPECT_TRUE(world().list(board).change(entry, {1, body.id()}));
      EXPECT_TRUE(world().effects().spawn_attached(spark, {.actor = body.id(), .with_parent = WithParent::stay},
                                                   {.lifespan = 60}));
      return body;
    };
    Actor body = respawn();
    rig().rules.ticking = [&] { decoy.set_position({static_cast<float>(world().tick() % 7), 0, 0}); };
    step(5 * kSecond);

    std::vector<Bytes> packets;
    enemy.loses = [&](std::span<const std::uint8_t> bytes) {
      packets.emplace_back(bytes.begin(), bytes.end());
      return false;
    };
    if (dies) body.deactivate();
    step(kSecond);
    if (dies) body = respawn();
    step(kSecond);
    enemy.loses = {};

    const bool mate_sees = visibility == Visibility::team || visibility == Visibility::distance;
    for (Seat* seat : {&spy, &mate, &enemy}) {
      const ActorId seen = seat == &spy || (seat == &mate && mate_sees) ? body.id() : ActorId();
      EXPECT_EQ((*seat)->find(spy->player_id())->pawn().value_or(ActorView()).id(), seen);
      EXPECT_EQ((*seat)->find(hunter.id())->get(target), seen);
      EXPECT_EQ((*seat)->items(board)[0].get(board).target, seen);
    }
    return packets;
  }
};

TEST_F(Hiding, APawnsDeathAndRespawnChangeNoByteThatAnEnemyGets) {
  for (const Visibility visibility : {Visibility::owner, Visibility::team, Visibility::hidden, Visibility::distance}) {
    SCOPED_TRACE(static_cast<int>(visibility));
    const std::vector<Bytes> quiet = overheard(visibility, false);
    EXPECT_GT(quiet.size(), 50U);
    EXPECT_TRUE(quiet == overheard(visibility, true));
  }
}

TEST_F(Hiding, AReferenceFollowsItsTargetIntoHidingAndOutAndItsHolderStaysInView) {
  Seat& seat = join(kBadLink);
  const Actor prey = spawn(hero), hunter = spawn(pawn);
  hunter.set(target, prey.id());
  hunter.set_velocity({1, 0, 0});
  const auto seen_after = [&](const std::function<void()>& change) {
    change();
    step(3 * kSecond);
    return seat->find(hunter.id())->get(target) == prey.id();
  };
  EXPECT_TRUE(seen_after([] {}));
  EXPECT_FALSE(seen_after([&] { prey.set_visibility(Visibility::team); }));
  EXPECT_FALSE(seen_after([&] { prey.set_team(3); }));
  EXPECT_TRUE(seen_after([&] { rig().player_of(seat).set_team(3); }));
  EXPECT_FALSE(seen_after([&] { prey.hide_from(seat->player_id()); }));
  EXPECT_TRUE(seen_after([&] {
    prey.clear_exception(seat->player_id());
    prey.set_visibility(Visibility::distance);
    hunter.set_velocity({});
  }));
  EXPECT_TRUE(mirrors(seat, pawn));
  hunter.deactivate();
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat.story(hunter.id()), "spawn target=null target=set target=null target=set remove:released");
}

TEST_F(Hiding, APlayerWhoIsShownTheHolderGetsItsOwnCopyOfAReferenceAndNoOther) {
  const auto packets_for = [&](bool changes_target) {
    restart(1);
    Seat& seat = join();
    const Actor hunter = spawn(pawn), first = spawn(hero), second = spawn(hero);
    hunter.show_to(seat->player_id());
    for (const Actor prey : {first, second}) prey.hide_from(seat->player_id());
    hunter.set(target, first.id());
    step(3 * kSecond);
    std::vector<Bytes> packets;
    seat.loses = [&](std::span<const std::uint8_t> bytes) {
      packets.emplace_back(bytes.begin(), bytes.end());
      return false;
    };
    if (changes_target) hunter.set(target, second.id());
    step(kSecond);
    seat.loses = {};
    return packets;
  };
  EXPECT_EQ(packets_for(true), packets_for(false));
}

TEST_F(Hiding, TheServersRecordingHasEveryReference) {
  Bytes recording;
  Rig recorded(schema, config, 1, {.record = record_into(recording)});
  Seat& seat = recorded.join();
  const Actor body = *recorded.world().activate(hero);
  body.set_visibility(Visibility::hidden);
  recorded.player_of(seat).possess(body);
  recorded.step(kSecond);
  recorded.server.shut_down("done");
  Client replay = *Client::open_replay(schema, recording);
  bool possessed = false;
  for (Time now{}; replay.state() != ConnectionState::disconnected; now += 30ms) {
    replay.poll(now);
    possessed |= !replay.players().empty() && replay.players()[0].pawn();
  }
  EXPECT_TRUE(possessed);
}

// Naming an actor that is hidden from a player moves the world's fields to an array of that player's own.
TEST(HiddenReference, AClientIsNotCompleteWhileTheWorldsFieldsAreBetweenArrays) {
  Schema schema;
  const PoolId spy = schema.pool("Spy", {.size = 1});
  const auto phase = schema.world_field<int>("phase");
  const auto suspect = schema.world_field<ActorId>("suspect");
  const auto notice = schema.world_field<std::string>("notice", {.max_length = 700});
  Rig rig(schema);
  Seat& seat = rig.join();
  const Actor hidden = *rig.world().activate(spy);
  hidden.hide_from(seat->player_id());
  rig.world().set(notice, std::string(700, 'x'));
  rig.step(kSecond);
  std::size_t largest = 0;
  rig.link.set_tap([&](PeerId /*peer*/, Direction way, Channel /*channel*/, auto bytes) {
    return way != Direction::to_client || bytes.size() <= largest;
  });
  const Tick changed = rig.world().tick();
  // More changes than there are deltas kept, so that the old array is caught up by a snapshot.
  for (int value = 1; value <= 40; ++value) {
    rig.world().set(phase, value);
    rig.step();
  }
  rig.world().set(suspect, hidden.id());
  rig.step(5);
  largest = 400;
  rig.step(3 * kSecond);
  ASSERT_EQ(seat->get(phase), 0);
  EXPECT_LT(seat->complete_tick(), changed);
  largest = 1200;
  rig.step(3 * kSecond);
  EXPECT_EQ(seat->get(phase), 40);
  EXPECT_GT(seat->complete_tick(), changed);
}

// The client never has the world in the second array, and hears only that it passed through.
TEST(HiddenReference, AClientIsNotCompleteWhileTheWorldMovesTwice) {
  Schema schema;
  const PoolId spy = schema.pool("Spy", {.size = 2});
  const auto phase = schema.world_field<int>("phase");
  const auto suspect = schema.world_field<ActorId>("suspect");
  const auto notice = schema.world_field<std::string>("notice", {.max_length = 700});
  Rig rig(schema);
  Seat &seat = rig.join(), &other = rig.join();
  const Actor first = *rig.world().activate(spy), second = *rig.world().activate(spy);
  first.hide_from(other->player_id());
  second.hide_from(seat->player_id());
  rig.world().set(notice, std::string(700, 'x'));
  rig.step(kSecond);
  seat.loses = [](std::span<const std::uint8_t> bytes) { return bytes.size() > 400; };
  rig.world().set(suspect, first.id());  // To the array of all but the other player.
  rig.step(5);
  const Tick changed = rig.world().tick();
  rig.world().set(phase, 1);
  rig.step(5);
  rig.world().set(suspect, second.id());  // To an array of this player's own.
  rig.step(3 * kSecond);
  ASSERT_EQ(seat->get(phase), 0);
  EXPECT_LT(seat->complete_tick(), changed);
  seat.loses = {};
  rig.step(3 * kSecond);
  EXPECT_EQ(seat->get(phase), 1);
  EXPECT_GT(seat->complete_tick(), changed);
}

TEST(HiddenReference, AStalledClientKeepsAnItemThatIsBetweenArrays) {
  struct Order {
    ActorId target;
    std::string text;
  };
  Schema schema;
  const PoolId spy = schema.pool("Spy", {.size = 1});
  const auto orders =
      schema.world_list<Order>("orders", {{&Order::target, "target"}, {&Order::text, "text", {.max_length = 800}}});
  const auto notice = schema.world_field<std::string>("notice", {.max_length = 500});
  Rig rig(schema);
  Seat& seat = rig.join();
  const Actor hidden = *rig.world().activate(spy);
  hidden.hide_from(seat->player_id());
  rig.step(kSecond);
  seat.stalled = true;
  const ItemId order = *rig.world().list(orders).add({{}, "wait"});
  rig.step(5);
  // The notice fills the packet that says the item has left its array, so the changed item goes in another.
  seat.loses = [](std::span<const std::uint8_t> bytes) { return bytes.size() > 700; };
  rig.world().set(notice, std::string(500, 'x'));
  ASSERT_TRUE(rig.world().list(orders).change(order, {hidden.id(), std::string(800, 'x')}));
  rig.step(kSecond);
  seat.stalled = false;
  rig.step(5);
  ASSERT_EQ(seat->items(orders).size(), 1U);
  EXPECT_EQ(seat->items(orders)[0].get(orders).text, "wait");
}

TEST(HiddenReference, AJoinIsNotCompleteWithoutTheWorldThoughItsMoveIsOlderThanTheHistory) {
  Schema schema;
  const PoolId spy = schema.pool("Spy", {.size = 1});
  const auto suspect = schema.world_field<ActorId>("suspect");
  const auto notice = schema.world_field<std::string>("notice", {.max_length = 700});
  Rig rig(schema, {.settings = {.history = 0.5}});
  const Actor hidden = *rig.world().activate(spy);
  rig.world().set(notice, std::string(700, 'x'));
  std::size_t largest = 0;
  rig.link.set_tap([&](PeerId /*peer*/, Direction way, Channel channel, auto bytes) {
    return way != Direction::to_client || channel != Channel::state || bytes.size() <= largest;
  });
  rig.rules.ticking = [&] { hidden.set_position({static_cast<float>(rig.world().tick() % 2), 0, 0}); };
  Seat& seat = rig.dial();
  rig.step(10);
  hidden.hide_from(seat->player_id());
  rig.world().set(suspect, hidden.id());
  rig.step(kSecond);
  largest = 400;
  rig.step(3 * kSecond);
  ASSERT_EQ(seat->get(notice), "");
  EXPECT_EQ(seat->complete_tick(), 0);
  largest = 1200;
  rig.step(3 * kSecond);
  EXPECT_EQ(seat->get(notice).size(), 700U);
  EXPECT_GT(seat->complete_tick(), 0);
}

}  // namespace
}  // namespace tidepool::testing
