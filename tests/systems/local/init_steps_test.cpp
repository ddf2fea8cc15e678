// Steps, gates and listeners. They are the same on both sides, and run here on the server's.
#include "tests/scenario/game.hpp"
#include "tidepool/init_states.hpp"

namespace tidepool::testing {
namespace {

class InitSteps : public Scenario {
 protected:
  InitStates& init() { return world().init_states(); }
  void give(FeatureDesc feature) { ASSERT_TRUE(init().add(pawn, std::move(feature))); }
  void note(std::string_view word) { log_ += (log_.empty() ? "" : " ") + std::string(word); }
  std::string notes() { return std::exchange(log_, {}); }
  Subscription record(const InitFilter& filter = {}) {
    return *init().listen(filter,
                          [this](const InitStep& s) { note(std::string(s.feature) + ":" + std::string(s.to)); });
  }

 private:
  std::string log_;
};

TEST_F(InitSteps, AFeatureThatHasOnlyRegisteredHasReachedNone) {
  give({.name = "Hero"});
  const ActorId id = spawn(pawn).id();
  step(3);
  EXPECT_TRUE(init().has(id, "Hero"));
  EXPECT_EQ(init().state(id, "Hero"), "");
  EXPECT_FALSE(init().reached(id, "Hero", kSpawned));
  EXPECT_FALSE(init().has(spawn(bullet).id(), "Hero"));
  EXPECT_EQ(init().chain(), (std::vector<std::string>{"Spawned", "DataAvailable", "DataInitialized", "GameplayReady"}));
}

TEST_F(InitSteps, AStepAsksTheGateRunsTheHandlerRecordsAndNotifies) {
  const auto tell = [this](const char* who, const InitStep& s) {
    note(who + std::string(s.states.state(s.actor, "Hero")));
  };
  give({.name = "Hero",
        .gate =
            [&](const InitStep& s) {
              tell("gate@", s);
              return Gate::open();
            },
        .handler = [&](const InitStep& s) { tell("handler@", s); }});
  const auto heard = *init().listen({}, [&](const InitStep& s) { tell("heard@", s); });
  EXPECT_TRUE(init().try_step(spawn(pawn).id(), "Hero"));
  EXPECT_EQ(notes(), "gate@ handler@ heard@Spawned");
}

TEST_F(InitSteps, TheChainContinuesUntilAGateRefuses) {
  bool loaded = false;
  give({.name = "Hero",
        .gate = [&](const InitStep& s) { return Gate::need(s.to != kDataInitialized || loaded, "a mesh"); }});
  const ActorId id = spawn(pawn).id();
  EXPECT_EQ(init().continue_chain(id, "Hero"), kDataAvailable);
  EXPECT_FALSE(init().try_step(id, "Hero"));
  EXPECT_TRUE(init().reached(id, "Hero", kSpawned));
  EXPECT_FALSE(init().reached(id, "Hero", kDataInitialized));
  EXPECT_FALSE(init().ready(id));
  loaded = true;
  EXPECT_EQ(init().continue_chain(id, "Hero"), kGameplayReady);
  EXPECT_TRUE(init().ready(id));
  EXPECT_FALSE(init().try_step(id, "Hero"));
}

TEST_F(InitSteps, TheCoordinatorRetriesTheOthersWheneverOneMoves) {
  ASSERT_TRUE(init().set_chain({"A", "B"}));
  bool loaded = false;
  give({.name = "Pawn", .coordinates = true, .gate = [](const InitStep& s) { return s.others_reached(s.to); }});
  give({.name = "Hud", .gate = [](const InitStep& s) { return s.reached("Mesh", s.to); }});
  give({.name = "Mesh", .gate = [&](const InitStep& s) { return Gate::need(s.to == "A" || loaded, "the asset"); }});
  const auto heard = record();
  const ActorId id = spawn(pawn).id();
  step();
  EXPECT_EQ(notes(), "Mesh:A Hud:A Pawn:A");
  EXPECT_TRUE(init().all_reached(id, "A"));
  loaded = true;
  EXPECT_TRUE(init().try_step(id, "Mesh"));
  EXPECT_EQ(notes(), "Mesh:B Hud:B Pawn:B");
}

TEST_F(InitSteps, AllButOneLeavesOutThatOne) {
  give({.name = "A"});
  give({.name = "B"});
  const ActorId id = spawn(pawn).id();
  init().continue_chain(id, "A");
  EXPECT_TRUE(init().all_reached(id, kDataAvailable, "B"));
  EXPECT_FALSE(init().all_reached(id, kDataAvailable, "A"));
  EXPECT_FALSE(init().all_reached(id, kDataAvailable));
  EXPECT_FALSE(init().all_reached(spawn(bullet).id(), kSpawned));
}

TEST_F(InitSteps, FeaturesOfOneActorAreAllThereBeforeAnyMoves) {
  const FeatureId lead = *init().define(
      {.name = "Lead", .coordinates = true, .gate = [](const InitStep& s) { return s.others_reached(s.to); }});
  const FeatureId slow =
      *init().define({.name = "Slow", .gate = [](const InitStep&) { return Gate::wait_for("ever"); }});
  const ActorId id = spawn(pawn).id(), other = spawn(pawn).id();
  ASSERT_TRUE(init().add(id, lead));
  ASSERT_TRUE(init().add(id, slow));
  step();
  EXPECT_EQ(init().state(id, "Lead"), "");
  EXPECT_FALSE(init().has(other, "Lead"));
  EXPECT_TRUE(init().remove(id, "Slow"));
  EXPECT_FALSE(init().remove(id, "Slow"));
  step();
  EXPECT_TRUE(init().ready(id));
}

TEST_F(InitSteps, APoolsFeatureReachesActorsThatAreAlreadyThere) {
  const ActorId id = spawn(pawn).id();
  step();
  give({.name = "Pawn", .coordinates = true});
  step();
  EXPECT_TRUE(init().ready(id));
}

TEST_F(InitSteps, ListenersFilterByActorPoolFeatureAndState) {
  give({.name = "A"});
  give({.name = "B", .chain = {"Spawned", "GameplayReady"}});
  const ActorId id = spawn(pawn).id(), other = spawn(pawn).id();
  const auto of_bullets = record({.pool = bullet});
  auto heard = record({.actor = id, .feature = "B"});
  init().continue_chain(other, "B");
  init().try_step(id, "A");
  init().try_step(id, "B");
  EXPECT_EQ(notes(), "B:Spawned");
  heard = record({.pool = pawn, .state = kDataAvailable});
  init().continue_chain(id, "A");
  init().continue_chain(id, "B");
  EXPECT_EQ(notes(), "A:DataAvailable B:GameplayReady");
}

TEST_F(InitSteps, AListenerCanAskToBeCalledAtOnce) {
  give({.name = "A"});
  give({.name = "B"});
  const ActorId id = spawn(pawn).id();
  init().continue_chain(id, "A");
  init().try_step(id, "B");
  const auto unasked = record({.feature = "A"});
  EXPECT_EQ(notes(), "");
  const auto asked = record({.state = kDataAvailable, .if_reached = true});
  EXPECT_EQ(notes(), "A:GameplayReady");
  init().continue_chain(id, "B");
  EXPECT_EQ(notes(), "B:DataAvailable");
}

TEST_F(InitSteps, AListenerAddedWhileItsNewsIsQueuedHearsItOnce) {
  Subscription late;
  give({.name = "A"});
  give({.name = "B", .handler = [&](const InitStep& s) {
          s.states.try_step(s.actor, "A");
          late = record({.feature = "A", .state = kSpawned, .if_reached = true});
        }});
  init().try_step(spawn(pawn).id(), "B");
  EXPECT_EQ(notes(), "A:Spawned");
}

TEST_F(InitSteps, NotificationsQueueSoNestedChangesDoNotRecurse) {
  for (const char* name : {"A", "B", "C"}) give({.name = name, .chain = {"Spawned"}});
  const auto first = *init().listen({}, [this](const InitStep& s) {
    note("(" + std::string(s.feature));
    if (s.feature == "A") {
      EXPECT_TRUE(s.states.try_step(s.actor, "C"));
      EXPECT_TRUE(s.states.try_step(s.actor, "B"));
      EXPECT_TRUE(s.states.ready(s.actor));
    }
    note(")");
  });
  const auto second = record();
  init().try_step(spawn(pawn).id(), "A");
  EXPECT_EQ(notes(), "(A ) A:Spawned (C ) C:Spawned (B ) B:Spawned");
}

TEST_F(InitSteps, AHandlerMayContinueItsOwnChainOrEndItsActor) {
  give({.name = "Pawn", .coordinates = true, .handler = [this](const InitStep& s) {
          note(s.to);
          s.states.continue_chain(s.actor, "Pawn");
          if (s.to == kDataAvailable) world().deactivate(s.actor);
        }});
  const auto heard = record();
  const ActorId id = spawn(pawn).id();
  step();
  EXPECT_EQ(notes(), "Spawned Pawn:Spawned DataAvailable");
  EXPECT_FALSE(init().has(id, "Pawn"));
  EXPECT_TRUE(init().waiting().empty());
}

TEST_F(InitSteps, EachEntityStartsAgain) {
  ASSERT_TRUE(init().add(flag, FeatureDesc{.name = "Pole"}));
  const Actor first = spawn(flag);
  ASSERT_TRUE(init().add(first.id(), *init().define({.name = "Cloth"})));
  init().continue_chain(first.id(), "Pole");
  const auto heard = record({.actor = first.id()});
  first.deactivate();
  const ActorId second = spawn(flag).id();
  step();
  EXPECT_EQ(init().state(second, "Pole"), "");
  EXPECT_FALSE(init().has(second, "Cloth"));
  EXPECT_FALSE(init().try_step(first.id(), "Pole"));
  EXPECT_TRUE(init().try_step(second, "Pole"));
  EXPECT_EQ(notes(), "");
  EXPECT_EQ(failure(init().listen({.actor = first.id()}, [](const InitStep&) {})), ErrorCode::stale_id);
}

TEST_F(InitSteps, AStuckActorSaysWhichFeatureWaitsForWhat) {
  give({.name = "Pawn", .coordinates = true, .gate = [](const InitStep& s) { return s.others_reached(s.to); }});
  give({.name = "Hero",
        .gate = [](const InitStep& s) { return Gate::open() && Gate::need(s.to == kSpawned, "its player"); }});
  give({.name = "Hud",
        .gate = [](const InitStep& s) { return s.from.empty() ? Gate::open() : s.reached("Heor", s.to); }});
  ASSERT_TRUE(init().add(flag, FeatureDesc{.name = "Pole"}));
  const ActorId id = spawn(pawn).id(), idle = spawn(flag).id();
  step();
  EXPECT_EQ(init().waiting(), (std::vector{id, idle}));
  const std::vector<InitWait> waits = init().waits(id);
  ASSERT_EQ(waits.size(), 3);
  EXPECT_EQ(waits[0].reason, "Hero to reach DataAvailable");
  EXPECT_EQ(to_string(waits[1]), "Hero cannot go from Spawned to DataAvailable: it waits for its player");
  EXPECT_EQ(waits[2].reason, "Heor to be registered");
  EXPECT_TRUE(mentions(to_string(init().waits(idle).at(0)), {"Pole cannot go to Spawned", "no feature coordinates"}));
  EXPECT_EQ(Gate::wait_for("x" + std::string(188, 'y') + "é").reason().size(), 189);
}

TEST_F(InitSteps, MistakesAreNamed) {
  EXPECT_FALSE(init().set_chain({}));
  EXPECT_TRUE(mentions(init().set_chain({"A", "A"}).error().message, {"\"A\"", "twice"}));
  EXPECT_FALSE(init().define({}));
  EXPECT_TRUE(
      mentions(init().define({.name = "A", .chain = {"Spawnd"}}).error().message, {"did you mean \"Spawned\""}));
  EXPECT_FALSE(init().define({.name = "A", .chain = {"GameplayReady", "Spawned"}}));
  EXPECT_FALSE(init().listen({.state = "Ready"}, [](const InitStep&) {}));
  give({.name = "A", .coordinates = true});
  EXPECT_FALSE(init().set_chain({"Late"}));
  EXPECT_EQ(failure(init().add(pawn, FeatureDesc{.name = "A"})), ErrorCode::bad_declaration);
  EXPECT_TRUE(mentions(init().add(pawn, {.name = "B", .coordinates = true}).error().message, {"\"A\"", "\"B\""}));
  EXPECT_EQ(failure(init().add(PoolId("Nothing"), FeatureDesc{.name = "C"})), ErrorCode::unknown_pool);
  EXPECT_EQ(failure(init().add(spawn(pawn).id(), FeatureId{})), ErrorCode::invalid_argument);
  for (std::size_t i = 1; i < InitStates::kMaxFeatures; ++i) give({.name = std::to_string(i)});
  EXPECT_EQ(failure(init().add(pawn, FeatureDesc{.name = "D"})), ErrorCode::limit_reached);
}

}  // namespace
}  // namespace tidepool::testing
