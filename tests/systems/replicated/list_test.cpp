// Replicated lists: what the server can do with them, and what a client hears.
#include "tests/systems/replicated/fixture.hpp"

namespace tidepool::testing {
namespace {

using Lists = Replicated;

TEST_F(Lists, HandlesAddChangeAndRemove) {
  const auto list = spawn(hero).list(things);
  const ItemId a = *list.add({1});
  const ItemId b = *list.add({2});
  EXPECT_TRUE(list.change(a, {10}));
  EXPECT_EQ(list.get(a), Thing{10});
  EXPECT_TRUE(list.remove(b));
  EXPECT_EQ(list.size(), 1U);
  EXPECT_FALSE(list.remove(b));
  EXPECT_FALSE(list.change(b, {3}));
  EXPECT_EQ(list.get(b), std::nullopt);
  EXPECT_FALSE(spawn(hero).list(things).remove(a));
  EXPECT_FALSE(world().find(ActorId(a.bits())));
  EXPECT_TRUE(list.contains(a));
}

TEST_F(Lists, AddSaysWhyItCannot) {
  const Actor actor = spawn(hero);
  for (int i = 0; i < 3; ++i) ASSERT_TRUE(actor.list(pocket).add({i}));
  EXPECT_TRUE(mentions(actor.list(pocket).add({}).error().message, {"pocket", "3 items", "max"}));
  EXPECT_EQ(failure(actor.list(haunts).add({})), ErrorCode::invalid_argument);
  EXPECT_TRUE(mentions(actor.list(things).add({100'001}).error().message, {"things", "100001"}));
  EXPECT_EQ(world().stats().rejected_writes, 1U);
  actor.deactivate();
  EXPECT_EQ(failure(actor.list(things).add({})), ErrorCode::stale_id);
}

TEST_F(Lists, ALoopMayAddAndRemove) {
  const auto list = spawn(hero).list(things);
  std::vector<ItemId> ids;
  ids.reserve(5);
  for (int i = 0; i < 5; ++i) ids.push_back(*list.add({i}));
  std::vector<int> visited;
  for (const auto [id, thing] : list) {
    visited.push_back(thing.value);
    list.remove(id);
    list.remove(ids[2]);
    ASSERT_TRUE(list.add({thing.value + 10}));
  }
  EXPECT_THAT(visited, ElementsAre(0, 1, 3, 4));
  EXPECT_EQ(list.size(), 4U);
}

TEST_F(Lists, ObserversOfADeactivationCanReadTheList) {
  std::vector<int> dropped;
  const auto loot = world().on_deactivate(hero, [&](Actor actor) {
    for (const auto [id, thing] : actor.list(things)) dropped.push_back(actor.list(things).get(id)->value);
  });
  const Actor actor = spawn(hero);
  const ItemId first = *actor.list(things).add({1});
  ASSERT_TRUE(actor.list(things).add({2}) && actor.list(things).add({3}));
  actor.list(things).remove(first);
  actor.deactivate();
  step();
  EXPECT_THAT(dropped, ElementsAre(2, 3));
  EXPECT_TRUE(actor.list(things).empty());
}

TEST_F(Lists, CallbacksRunRemovedAddedChangedReceivedWithTheFinalSize) {
  Seat& seat = join();
  const auto list = spawn(hero).list(things);
  const ItemId a = *list.add({1});
  const ItemId b = *list.add({2});
  step();
  Log log;
  const auto record = [&](const std::string& verb) {
    return [&log, verb, this](const Event& batch) {
      log.push_back(verb + std::to_string(batch.size));
      for (const ItemView& item : batch.items) log.push_back(std::to_string(item.get(things).value));
    };
  };
  const auto heard = seat->on_list(things, {record("removed"), record("added"), record("changed"), record("received")});
  list.change(b, {20});
  ASSERT_TRUE(list.add({3}) && list.add({4}) && world().list(board).add({9}));
  list.remove(a);
  step(5);
  EXPECT_THAT(log, ElementsAre("removed3", "1", "added3", "3", "4", "changed3", "20", "received3"));
}

TEST_F(Lists, RemovingAFromABCGivesTheCallbackAsData) {
  Seat& seat = join(kBadLink);
  const Actor actor = spawn(hero);
  const ItemId a = *actor.list(things).add({1});
  ASSERT_TRUE(actor.list(things).add({2}) && actor.list(things).add({3}) && settle());
  Log& log = listen(seat);
  actor.list(things).change(a, {7});
  actor.list(things).remove(a);
  ASSERT_TRUE(settle());
  EXPECT_THAT(log, ElementsAre("things removed 7 of 2", "things received of 2"));
  EXPECT_THAT(values(seat->find(actor.id())->items(things)), ElementsAre(2, 3));
}

TEST_F(Lists, ClearAndAddInOneTickIsRemovesThenAddsAndNoChange) {
  Seat& seat = join(kBadLink);
  const auto list = world().list(board);
  ASSERT_TRUE(list.add({1}) && list.add({2}) && settle());
  Log& log = listen(seat);
  // Enough rounds for every slot of the items' pool to be used again.
  for (int round = 0; round < 40; ++round) {
    list.clear();
    ASSERT_TRUE(list.add({1}) && list.add({2}) && settle());
    ASSERT_THAT(take(log), ElementsAre("board removed 1 2 of 2", "board added 1 2 of 2", "board received of 2"));
  }
}

TEST_F(Lists, WritingTheSameValueOrAddingAndRemovingAtOnceIsNoNews) {
  Seat& seat = join();
  const auto list = world().list(board);
  const ItemId kept = *list.add({1});
  ASSERT_TRUE(settle());
  Log& log = listen(seat);
  list.change(kept, {1});
  EXPECT_EQ(bytes_during(seat, 10), 0U);
  list.remove(*list.add({2}));
  ASSERT_TRUE(settle());
  EXPECT_THAT(log, IsEmpty());
}

TEST_F(Lists, OneChangeInTenThousandItemsSendsOnlyThatItem) {
  Seat& seat = join();
  const Actor actor = spawn(hero);
  std::vector<ItemId> ids;
  ids.reserve(10'000);
  for (int i = 0; i < 10'000; ++i) ids.push_back(*actor.list(things).add({i}));
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat->find(actor.id())->items(things).size(), 10'000U);
  Log& log = listen(seat);
  actor.list(things).change(ids[6543], {77'777});
  EXPECT_LT(bytes_during(seat, 1), 40U);
  EXPECT_THAT(log, ElementsAre("things changed 77777 of 10000", "things received of 10000"));
}

TEST_F(Lists, ALongListComesInSeveralPollsOnATightBudgetAndThenIsComplete) {
  config.settings.budget_bytes_per_second = 10'000;
  Seat& seat = join(kBadLink);
  const Actor actor = spawn(hero);
  for (int i = 0; i < 3000; ++i) ASSERT_TRUE(actor.list(things).add({i}));
  ASSERT_TRUE(rig().step_until([&] { return seat->find(actor.id()).has_value(); }));
  EXPECT_FALSE(seat->find(actor.id())->lists_complete());
  ASSERT_TRUE(rig().step_until([&] { return seat->find(actor.id())->lists_complete(); }));
  EXPECT_EQ(seat->find(actor.id())->items(things).size(), 3000U);
  EXPECT_GT(seat.count(EventKind::list_received), 5U);
  EXPECT_EQ(seat.count(EventKind::lists_complete), 1U);
}

TEST_F(Lists, EachSideKeepsItsOwnDataOnAnItemUntilItGoes) {
  Seat& seat = join();
  const auto alive = std::make_shared<int>();
  const auto list = world().list(board);
  const ItemId id = *list.add({1});
  *list.local<std::shared_ptr<int>>(id) = alive;
  long at_removal = 0;
  const auto heard = seat->on_list(
      board,
      {.removed = [&](const Event& batch) { at_removal = batch.items[0].local<std::shared_ptr<int>>()->use_count(); },
       .added = [&](const Event& batch) { *batch.items[0].local<std::shared_ptr<int>>() = alive; }});
  step();
  list.change(id, {2});
  step();
  EXPECT_EQ(alive.use_count(), 3);
  list.remove(id);
  EXPECT_EQ(list.local<std::shared_ptr<int>>(id), nullptr);
  step(2);
  EXPECT_EQ(at_removal, 2);
  EXPECT_EQ(alive.use_count(), 1);
  EXPECT_EQ(*list.local<std::shared_ptr<int>>(*list.add({1})), nullptr);
}

TEST_F(Lists, AReferenceInAnItemResolvesWithOneChange) {
  Seat& seat = join(kBadLink);
  const Actor prey = spawn(pawn, kFar);
  ASSERT_TRUE(world().list(board).add({1, prey.id()}) && settle());
  EXPECT_EQ(seat->items(board)[0].get(board), Thing{1});
  Log& log = listen(seat);
  prey.set_position(kNear);
  ASSERT_TRUE(settle());
  EXPECT_THAT(log, ElementsAre("+Pawn", "board changed 1 of 1", "board received of 1"));
  EXPECT_EQ(seat->items(board)[0].get(board).target, prey.id());
}

TEST_F(Lists, ARecycledActorHasDefaultsAndNoItemsOrPartsOnEveryClient) {
  const Field<int> fright = schema.field<int>(ghost, "fright", {.max = 9, .initial = 3});
  const std::array seats{&join(kBadLink), &join(kSlowLink)};
  const Actor first = spawn(ghost);
  first.set(fright, 9);
  ASSERT_TRUE(first.list(haunts).add({1}) && world().parts().add(first.id(), {"Helmet"}) && settle());
  first.deactivate();
  const Actor second = spawn(ghost);
  EXPECT_EQ(second.index(), first.index());
  EXPECT_TRUE(second.list(haunts).empty());
  ASSERT_TRUE(settle());
  for (Seat* seat : seats) {
    const ActorView view = *(*seat)->find(second.id());
    EXPECT_EQ(view.get(fright), 3);
    EXPECT_THAT(view.items(haunts), IsEmpty());
    EXPECT_THAT(view.parts(), IsEmpty());
    EXPECT_EQ(view.body_style(), "Plain");
  }
}

TEST_F(Lists, AClientThatDeclaresAListDifferentlyIsToldHow) {
  Schema other;
  other.list<Thing>(other.pool("Hero"), "pocket", members(), {.max = 3});
  const Disconnect* why = rig().join({}, {}, &other)->disconnect_reason();
  ASSERT_NE(why, nullptr);
  EXPECT_TRUE(mentions(why->message, {"list \"pocket\" of pool \"Hero\"", "owner only"}));
}

TEST_F(Lists, APoolThatIsRebuiltOrAddedKeepsItsListsForOldAndNewClients) {
  Seat& early = join();
  PoolDesc added{{.size = 2, .parts = true}, "Late"};
  ASSERT_TRUE(spawn(hero).list(things).add({1}));
  ASSERT_TRUE(world().rebuild_pools(std::array{PoolDesc{{.size = 9}, "Hero"}, added}));
  const Actor actor = spawn(hero);
  const Actor late = spawn(PoolId("Late"));
  ASSERT_TRUE(actor.list(things).add({2}) && world().parts().add(late.id(), {"Cap"}));
  for (Seat* seat : {&early, &join()}) {
    ASSERT_TRUE(settle());
    EXPECT_THAT(values((*seat)->find(actor.id())->items(things)), ElementsAre(2));
    EXPECT_EQ((*seat)->find(late.id())->parts().size(), 1U);
  }
  added.lists.push_back({{}, "more"});
  EXPECT_EQ(failure(world().rebuild_pools(std::array{added})), ErrorCode::mismatch);
}

TEST_F(Lists, TheDestructorOfLocalDataMayChangeTheWorld) {
  Seat& seat = join();
  const auto list = world().list(board);
  const Actor aura = *world().effects().spawn(spark, {.lifespan = 0});
  const ItemId first = *list.add({1});
  const ItemId second = *list.add({2});
  *list.local<std::shared_ptr<void>>(first) = std::shared_ptr<void>(nullptr, [&](void* /*nothing*/) {
    aura.deactivate();
    list.remove(second);
  });
  step();
  list.remove(first);
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat.story(aura.id()), "spawn remove:released");
  EXPECT_THAT(seat->items(board), IsEmpty());
}

TEST_F(Lists, APoolRebuiltFromABareRowKeepsItsSocketsShapeAndLayer) {
  const PoolOptions options{.size = 1, .sockets = {{"hand"}}, .shape = {.radius = 1}, .layer = "enemy"};
  schema.pool("Grunt", options);
  ASSERT_TRUE(world().rebuild_pools(std::array{PoolDesc{{.size = 1}, "Grunt"}}));
  EXPECT_EQ(static_cast<const PoolOptions&>(*world().manifest().find_pool("Grunt")), options);
}

}  // namespace
}  // namespace tidepool::testing
