// What makes a coordinator retry, on each side.
#include <map>
#include <set>

#include "tests/systems/local/show.hpp"
#include "tidepool/init_states.hpp"

namespace tidepool::testing {
namespace {

class InitArrival : public Show {
 protected:
  /// Gives heroes one feature, which coordinates and waits until `there`.
  void await(InitStates& init, std::function<bool(ActorId)> there) {
    ASSERT_TRUE(init.add(
        hero, {.name = "Pawn", .coordinates = true, .gate = [this, there = std::move(there)](const InitStep& s) {
                 ++asked;
                 return Gate::need(there(s.actor), "data");
               }}));
  }

  /// The features of a real game: one waits for the player, one for the parts, and the pawn for both.
  void assemble(const std::function<bool(ActorView)>& dressed) {
    InitStates& init = seat->client.init_states();
    const auto possessed = [this](const InitStep& s) {
      const auto player = seat->client.find(seat->client.find(s.actor)->owner());
      return Gate::need(s.to == kSpawned || (player && player->get(kPlayerPawn) == s.actor), "its player");
    };
    const auto outfit = [this, dressed](const InitStep& s) {
      return Gate::need(s.to == kSpawned || dressed(*seat->client.find(s.actor)), "its parts");
    };
    ASSERT_TRUE(init.add(
        hero, {.name = "Pawn", .coordinates = true, .gate = [](const InitStep& s) { return s.others_reached(s.to); }}));
    ASSERT_TRUE(init.add(hero, {.name = "Hero", .gate = possessed}));
    ASSERT_TRUE(init.add(hero, {.name = "Outfit", .gate = outfit}));
    const auto count = [this](const InitStep& s) {
      ++readied[s.actor];
      EXPECT_EQ(seat->client.find(s.actor)->parts().size(), 2);
    };
    (*init.listen({.feature = "Pawn", .state = kGameplayReady}, count)).keep();
  }

  Field<int> level = schema.field<int>(hero, "level", {.max = 9});
  Field<ActorId> mount = schema.field<ActorId>(hero, "mount");
  std::map<ActorId, int> readied;
  int asked = 0;
};

TEST_F(InitArrival, EveryOrderOfPawnPlayerAndPartsIsReadyExactlyOnce) {
  std::set<std::string> stories;
  std::array order{0U, 1U, 2U};
  do {
    scene.reset();
    restart(1);
    watch();
    readied.clear();
    assemble([](ActorView view) { return view.parts().size() == 2; });
    // Something is in each array already, so that no news waits for an array to be opened.
    wear(spawn(hero), {});
    const Player player = *world().add_player("Other");
    ASSERT_TRUE(settle());

    std::optional<Actor> made;
    const std::array news{withhold([&] { made = spawn(hero, kNear, player.id()); }),
                          withhold([&] { player.possess(*made); }), withhold([&] {
                            wear(*made, {"Hat", "head"});
                            wear(*made, {"Gun", "hand"});
                          })};
    std::string story;
    for (const unsigned piece : order) {
      EXPECT_EQ(readied[made->id()], 0) << story;
      rig().deliver(*seat, news[piece]);
      frames();
      for (const InitWait& wait : seat->client.init_states().waits(made->id())) story += wait.feature + " ";
      story += "| ";
    }
    EXPECT_EQ(readied[made->id()], 1) << story;
    reopen();
    ASSERT_TRUE(settle());
    EXPECT_EQ(readied[made->id()], 1) << story;
    stories.insert(story);
  } while (std::ranges::next_permutation(order).found);
  // Nothing shows before the pawn does, so the two orders in which it is last look alike.
  EXPECT_EQ(stories.size(), 5) << ::testing::PrintToString(stories);
}

TEST_F(InitArrival, OverABadLinkEachEntityIsReadyExactlyOnceWithAllItsParts) {
  watch(kBadLink);
  assemble([](ActorView view) { return view.lists_complete(); });
  std::vector<ActorId> actors;
  for (int round = 0; round < 4; ++round) {
    ASSERT_TRUE(world().clear(hero));
    for (int i = 0; i < 12; ++i) {
      const Player player = *world().add_player("Bot");
      ASSERT_TRUE(world().parts().want(player.id(), {"Hat", "head"}));
      ASSERT_TRUE(world().parts().want(player.id(), {"Gun", "hand"}));
      actors.push_back(spawn(hero, anywhere()).id());
      frames(i % 3);
      player.possess(*world().find(actors.back()));
    }
    ASSERT_TRUE(settle());
    EXPECT_TRUE(seat->client.init_states().waiting().empty());
  }
  for (const ActorId id : actors) EXPECT_EQ(readied[id], 1);
}

TEST_F(InitArrival, AClientRetriesOnFieldsReferencesAndItsPlayer) {
  watch(kBadLink);
  InitStates& init = seat->client.init_states();
  await(init, [this](ActorId id) {
    const ActorView view = *seat->client.find(id);
    const auto player = seat->client.find(view.owner());
    return view.get(level) > 0 || view.get(mount) || (player && player->get(score) > 0);
  });
  const Player player = rig().player_of(*seat);
  const Actor levelled = spawn(hero), rider = spawn(hero), owned = spawn(hero, kNear, player.id()),
              horse = spawn(pawn, kFar);
  rider.set(mount, horse.id());
  ASSERT_TRUE(settle());
  EXPECT_EQ(init.waiting().size(), 3);
  levelled.set(level, 1);
  ASSERT_TRUE(settle());
  EXPECT_EQ(init.waiting(), (std::vector{rider.id(), owned.id()}));
  horse.set_position(kNear);
  ASSERT_TRUE(settle());
  EXPECT_EQ(init.waiting(), std::vector{owned.id()});
  player.set(score, 1);
  ASSERT_TRUE(settle());
  EXPECT_TRUE(init.ready(owned.id()));
}

TEST_F(InitArrival, AClientStartsAgainWithEachStayInView) {
  watch(kBadLink);
  await(seat->client.init_states(), [](ActorId /*id*/) { return true; });
  const auto heard =
      *seat->client.init_states().listen({.state = kGameplayReady}, [this](const InitStep& s) { ++readied[s.actor]; });
  const Actor actor = spawn(hero);
  for (const Vec3 place : {kNear, kFar, kNear}) {
    actor.set_position(place);
    ASSERT_TRUE(settle());
    EXPECT_EQ(seat->client.init_states().ready(actor.id()), place == kNear);
  }
  EXPECT_EQ(readied[actor.id()], 2);
  seat->client.disconnect();
  frames();
  EXPECT_FALSE(seat->client.init_states().has(actor.id(), "Pawn"));
}

TEST_F(InitArrival, TheServerRetriesOnFieldsListsOwnerAndPossession) {
  InitStates& init = world().init_states();
  const Player owner = *world().add_player("Owner"), driver = *world().add_player("Driver");
  await(init, [&](ActorId id) {
    const Actor actor = *world().find(id);
    return actor.get(level) > 0 || actor.owner() == owner.id() || driver.get(kPlayerPawn) == id ||
           !world().parts().of(id).empty();
  });
  const std::vector<Actor> heroes = spawn_crowd(hero, 4);
  heroes[2].set_owner(driver.id());
  const std::array<std::function<void()>, 4> arrivals{
      [&] { heroes[0].set(level, 1); }, [&] { heroes[1].set_owner(owner.id()); }, [&] { driver.possess(heroes[2]); },
      [&] { wear(heroes[3], {"Hat"}); }};
  for (std::size_t i = 0; i < heroes.size(); ++i) {
    step();
    EXPECT_FALSE(init.ready(heroes[i].id())) << i;
    arrivals[i]();
    step();
    EXPECT_TRUE(init.ready(heroes[i].id())) << i;
  }
}

TEST_F(InitArrival, WhatAListenerWritesIsDataTooHoweverLongTheChain) {
  InitStates& init = world().init_states();
  await(init, [this](ActorId id) { return world().find(id)->get(level) > 0; });
  const std::vector<Actor> heroes = spawn_crowd(hero, 20);
  const auto pass_on = *init.listen({.state = kGameplayReady}, [&](const InitStep& s) {
    if (s.actor.index() > 0) heroes[s.actor.index() - 1].set(level, 1);
  });
  heroes.back().set(level, 1);
  step();
  EXPECT_TRUE(init.ready(heroes[15].id()));
  step(2);
  EXPECT_TRUE(init.waiting().empty());
}

TEST_F(InitArrival, NoGateIsAskedWhileNothingArrivesForItsActor) {
  watch();
  bool loaded = false;
  await(world().init_states(), [&](ActorId /*id*/) { return loaded; });
  await(seat->client.init_states(), [&](ActorId /*id*/) { return loaded; });
  const std::vector<Actor> heroes = spawn_crowd(hero, 50);
  heroes[1].set_velocity({1, 0, 0});
  frames(kSecond);
  asked = 0;
  rig().player_of(*seat).set(score, 5);
  frames(kSecond);
  EXPECT_EQ(asked, 0);
  heroes[0].set(level, 1);
  frames(kSecond);
  EXPECT_EQ(asked, 2);

  loaded = true;
  EXPECT_TRUE(mentions(world().init_states().waits(heroes[0].id()).at(0).reason, {"a retry"}));
  world().init_states().retry(heroes[0].id());
  EXPECT_EQ(world().init_states().waiting().size(), 49);
  seat->client.init_states().retry_all();
  EXPECT_TRUE(seat->client.init_states().waiting().empty());
}

}  // namespace
}  // namespace tidepool::testing
