// Who gets a list: as its holder comes, moves and goes, and as clients join and leave.
#include "tests/systems/replicated/fixture.hpp"

namespace tidepool::testing {
namespace {

using ListViews = Replicated;

TEST_F(ListViews, AnItemAddedInTheTickOfAJoinIsAddedExactlyOnce) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    restart(seed);
    rig().rules.joining = [&](Player /*player*/) { ASSERT_TRUE(world().list(board).add({1})); };
    Log& log = listen(rig().dial(kBadLink));
    step(3 * kSecond);
    ASSERT_TRUE(settle());
    EXPECT_THAT(log, ElementsAre("board added 1 of 1", "board received of 1")) << seed;
  }
}

TEST_F(ListViews, ItemsAreAddedAfterTheActivationAndRemovedBeforeTheRemoval) {
  Seat& seat = join();
  Log& log = listen(seat);
  std::size_t at_activation = 0;
  const auto activated = seat->on_activate(hero, [&](ActorView actor) { at_activation = actor.items(things).size(); });
  const Actor actor = spawn(hero);
  ASSERT_TRUE(actor.list(things).add({1}));
  step();
  actor.deactivate();
  step();
  EXPECT_THAT(log, ElementsAre("+Hero", "things added 1 of 1", "things received of 1", "things removed 1 of 0",
                               "things received of 0", "-Hero"));
  EXPECT_EQ(at_activation, 1U);
}

TEST_F(ListViews, HidingAPawnRemovesEachKnownThingOnceAndNothingUnknown) {
  Seat& seat = join(kBadLink);
  const Actor actor = spawn(hero);
  const Actor unseen = spawn(hero, kFar);
  ASSERT_TRUE(world().parts().add(actor.id(), {"Helmet"}) && world().parts().add(actor.id(), {"Gun"}));
  ASSERT_TRUE(world().parts().add(unseen.id(), {"Cap"}) && settle());
  Log& log = listen(seat);
  actor.hide_from(seat->player_id());
  unseen.deactivate();
  ASSERT_TRUE(settle());
  EXPECT_THAT(log, ElementsAre("$parts removed [Gun] [Helmet] of 0", "$parts received of 0", "-Hero"));
  EXPECT_EQ(seat->stats().lives, 2U);
}

TEST_F(ListViews, AHiddenHoldersChangesAreNotSentAndItReturnsWithItsWholeList) {
  Seat& seat = join();
  const Actor actor = spawn(hero);
  const ItemId id = *actor.list(things).add({0});
  Log& log = listen(seat);
  for (int round = 1; round <= 3; ++round) {
    actor.set_position(kFar);
    ASSERT_TRUE(settle());
    log.clear();
    actor.list(things).change(id, {round});
    EXPECT_EQ(bytes_during(seat, 2), 0U);
    actor.set_position(kNear);
    step();
    EXPECT_THAT(log, ElementsAre("+Hero", "things added " + std::to_string(round) + " of 1", "things received of 1"));
  }
}

TEST_F(ListViews, AHolderThatCrossesCellsDoesNotSendItsItemsAgain) {
  Seat& seat = join(kBadLink);
  const Actor actor = spawn(hero, {-70, 10, 0});
  for (int i = 0; i < 2000; ++i) ASSERT_TRUE(actor.list(things).add({i}));
  ASSERT_TRUE(settle());
  Log& log = listen(seat);
  actor.set_velocity({70, 0, 0});
  EXPECT_LT(bytes_during(seat, 2 * kSecond), 2000U);
  EXPECT_THAT(log, IsEmpty());
}

TEST_F(ListViews, AViewThatMovesGainsAndLosesLists) {
  Seat& seat = join(kBadLink);
  const Actor near = spawn(hero);
  const Actor far = spawn(hero, kFar);
  ASSERT_TRUE(near.list(things).add({1}) && far.list(things).add({2}) && settle());
  rig().player_of(seat).view_from(kFar);
  ASSERT_TRUE(settle());
  EXPECT_THAT(values(seat->find(far.id())->items(things)), ElementsAre(2));
  EXPECT_EQ(seat->stats().lives, 4U);
}

TEST_F(ListViews, AnOwnerOnlyListFollowsItsOwnerAndReachesNobodyElse) {
  Seat& first = join(kBadLink);
  Seat& second = join();
  const Actor actor = spawn(hero, kNear, first->player_id());
  const ItemId id = *actor.list(pocket).add({1});
  ASSERT_TRUE(settle());
  actor.list(pocket).change(id, {2});
  ASSERT_TRUE(rig().player_of(first).list(bank).add({5}));
  EXPECT_EQ(bytes_during(second, 5), 0U);
  ASSERT_TRUE(settle());
  EXPECT_THAT(values(first->find(actor.id())->items(pocket)), ElementsAre(2));
  EXPECT_THAT(values(first->find(first->player_id())->items(bank)), ElementsAre(5));
  EXPECT_THAT(second->find(first->player_id())->items(bank), IsEmpty());

  Log& lost = listen(first);
  Log& gained = listen(second);
  actor.set_owner(second->player_id());
  actor.list(pocket).change(id, {3});
  ASSERT_TRUE(settle());
  EXPECT_THAT(lost, ElementsAre("pocket removed 2 of 0", "pocket received of 0"));
  EXPECT_THAT(gained, ElementsAre("pocket added 3 of 1", "pocket received of 1"));
}

TEST_F(ListViews, ADisconnectRemovesEveryItem) {
  Seat& seat = join();
  Seat& other = join();
  const Actor actor = spawn(hero);
  ASSERT_TRUE(actor.list(things).add({1}) && world().list(board).add({2}) && settle());
  Log& log = listen(seat);
  seat->disconnect();
  step(2);
  EXPECT_THAT(log, ElementsAre("things removed 1 of 0", "things received of 0", "-Hero", "board removed 2 of 0",
                               "board received of 0"));
  EXPECT_THAT(seat->items(board), IsEmpty());
  ASSERT_TRUE(actor.list(things).add({3}) && settle());
  EXPECT_THAT(values(other->find(actor.id())->items(things)), ElementsAre(1, 3));
}

TEST_F(ListViews, WhatIsRemovedAsItsHolderChangesHandsNeverReachesTheNewOwner) {
  Seat& first = join();
  Seat& second = join();
  const auto bytes_to_hand_over = [&](int items) {
    const Actor actor = spawn(hero, kNear, first->player_id());
    for (int i = 0; i < items; ++i) EXPECT_TRUE(actor.list(pocket).add({i}));
    step(10);
    actor.list(pocket).clear();
    for (int i = 0; i < items; ++i) actor.list(pocket).remove(*actor.list(pocket).add({i}));
    actor.set_owner(second->player_id());
    const std::uint64_t bytes = bytes_during(second, 1);
    EXPECT_THAT(first->find(actor.id())->items(pocket), IsEmpty());
    return bytes;
  };
  const std::uint64_t empty_handed = bytes_to_hand_over(0);
  EXPECT_LE(bytes_to_hand_over(3), empty_handed + 1);
}

}  // namespace
}  // namespace tidepool::testing
