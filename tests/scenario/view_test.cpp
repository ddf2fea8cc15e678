// Who sees what.
#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

/// Three clients at the origin: an owner and its mate on one team, and a rival on another.
class Audiences : public Scenario {
 protected:
  Audiences() {
    rig().player_of(owner).set_team(1);
    rig().player_of(mate).set_team(1);
    rig().player_of(rival).set_team(2);
  }

  /// The initials of those who have it after the next step.
  std::string seen_by(const Actor& actor) {
    step();
    const auto initial = [&](Seat& seat, const char* letter) {
      return std::string(seat->find(actor.id()) ? letter : "");
    };
    return initial(owner, "o") + initial(mate, "m") + initial(rival, "r");
  }

  Seat& owner = join();
  Seat& mate = join();
  Seat& rival = join();
};
using View = Scenario;

TEST_F(Audiences, FollowEachVisibilityNearAndFar) {
  struct Row {
    Visibility visibility;
    const char* near;
    const char* far;
  };
  const Actor close = spawn(pawn, kNear, owner->player_id()), distant = spawn(pawn, kFar, owner->player_id());
  for (const Row& row :
       {Row{Visibility::distance, "omr", ""}, Row{Visibility::always, "omr", "omr"}, Row{Visibility::owner, "o", "o"},
        Row{Visibility::others, "mr", ""}, Row{Visibility::team, "om", "om"}, Row{Visibility::hidden, "", ""}}) {
    SCOPED_TRACE(to_string(row.visibility));
    close.set_visibility(row.visibility);
    distant.set_visibility(row.visibility);
    EXPECT_EQ(seen_by(close), row.near);
    EXPECT_EQ(seen_by(distant), row.far);
  }
  EXPECT_EQ(owner.story(close.id()), "spawn remove:out_of_view enter remove:out_of_view");
}

TEST_F(Audiences, FollowChangesOfTeam) {
  const Actor actor = spawn(pawn, kFar, owner->player_id());
  actor.set_visibility(Visibility::team);
  EXPECT_EQ(seen_by(actor), "om");
  rig().player_of(owner).set_team(2);
  EXPECT_EQ(seen_by(actor), "or");
  rig().player_of(mate).set_team(2);
  EXPECT_EQ(seen_by(actor), "omr");
  rig().player_of(owner).set_team(0);
  EXPECT_EQ(seen_by(actor), "o");
  EXPECT_EQ(owner.story(actor.id()), "spawn");
  actor.set_team(2);
  EXPECT_EQ(seen_by(actor), "mr");
}

TEST_F(Audiences, HaveExceptionsOfWhichTheLastCounts) {
  const Actor actor = spawn(pawn);
  actor.hide_from(mate->player_id());
  EXPECT_EQ(seen_by(actor), "or");
  actor.show_to(mate->player_id());
  actor.set_position(kFar);
  EXPECT_EQ(seen_by(actor), "m");
  actor.set_visibility(Visibility::hidden);
  EXPECT_EQ(seen_by(actor), "m");
  actor.clear_exception(mate->player_id());
  EXPECT_EQ(seen_by(actor), "");
}

TEST_F(Audiences, AreSentNothingWhenAnExceptionThatIsNotThereIsCleared) {
  const Actor actor = spawn(pawn);
  actor.hide_from(rival->player_id());
  rival->disconnect();
  step(10 * kSecond);
  actor.clear_exception(mate->player_id());
  EXPECT_EQ(bytes_during(owner, kSecond), 0U);
}

TEST_F(Audiences, SeeAnActorOnceThoughTheyHaveTwoReasonsTo) {
  const Actor actor = spawn(pawn);
  step();
  actor.show_to(mate->player_id());
  actor.hide_from(rival->player_id());
  actor.set(health, 50);
  step();
  actor.deactivate();
  step();
  EXPECT_EQ(mate.story(actor.id()), "spawn health=50 remove:released");
  EXPECT_EQ(owner.story(actor.id()), "spawn health=50 remove:released");
}

TEST_F(Audiences, OfOwnerOnlyFieldsFollowTheOwner) {
  const Actor actor = spawn(pawn, kNear, owner->player_id());
  actor.set(ammo, 30);
  step();
  EXPECT_EQ(owner->find(actor.id())->get(ammo), 30);
  actor.set_owner(rival->player_id());
  step();
  actor.set(ammo, 0);
  actor.deactivate();
  step();
  EXPECT_EQ(owner.story(actor.id()), "spawn $owner=set ammo=5 remove:released");
  EXPECT_EQ(rival.story(actor.id()), "spawn $owner=set ammo=30 ammo=0 remove:released");
  EXPECT_EQ(mate.story(actor.id()), "spawn $owner=set remove:released");
}

TEST_F(View, OwnerOnlyFieldsEndWithTheLastOwnerOnABadLink) {
  const std::array seats{&join(kBadLink), &join(kBadLink)};
  const Actor actor = spawn(pawn);
  for (std::size_t round = 0; round < 40; ++round) {
    actor.set_owner(seats[round % 2]->client.player_id());
    actor.set(ammo, static_cast<int>(round));
    step(static_cast<int>(round % 3) + 1);
  }
  ASSERT_TRUE(settle());
  EXPECT_EQ(seats[0]->client.find(actor.id())->get(ammo), 5);
  EXPECT_EQ(seats[1]->client.find(actor.id())->get(ammo), 39);
}

TEST_F(View, RevealingAMotionlessActorGivesItsWholeState) {
  Seat& seat = join();
  const Actor actor = spawn(pawn, kNear, seat->player_id());
  actor.set_visibility(Visibility::hidden);
  actor.set(health, 12);
  actor.set(ammo, 34);
  step(10 * kSecond);
  actor.set_visibility(Visibility::distance);
  step();
  ASSERT_TRUE(mirrors(seat, pawn));
  EXPECT_EQ(seat->find(actor.id())->get(ammo), 34);
  EXPECT_EQ(seat.story(actor.id()), "enter");
}

TEST_F(View, EachReturnIsOneFreshActivation) {
  Seat& seat = join(kBadLink);
  const Player player = rig().player_of(seat);
  const Actor actor = spawn(pawn);
  ASSERT_TRUE(settle());
  for (int round = 1; round <= 3; ++round) {
    seat.heard.clear();
    player.view_from(kFar);
    ASSERT_TRUE(settle());
    actor.set(health, round);
    step();
    player.view_from(kNear);
    ASSERT_TRUE(settle());
    EXPECT_EQ(seat.story(actor.id()), "remove:out_of_view enter");
    EXPECT_TRUE(mirrors(seat, pawn));
  }
}

TEST_F(View, HoldsAllWithinTheRadiusAndNothingFarBeyondIt) {
  Seat& seat = join();
  const Player player = rig().player_of(seat);
  const auto actors = spawn_crowd(pawn, 300);
  for (const Actor& actor : actors) {
    actor.set_position(actor.position() * 4);
    actor.set_velocity(anywhere() * 0.2F);
  }
  for (int i = 0; i < 200; ++i) {
    const Vec3 eye{static_cast<float>(i) * 1.3F - 130, static_cast<float>(i) * 0.4F, 0};
    player.view_from(eye);
    step();
    for (const Actor& actor : actors) {
      const float distance = length(actor.position() - eye);
      if (distance > 100 && distance <= 100 + 1.7F * 50) continue;
      ASSERT_EQ(seat->find(actor.id()).has_value(), distance <= 100) << distance << " m away in step " << i;
    }
  }
}

TEST_F(View, FollowsThePawnUnlessToldOtherwise) {
  Seat& seat = join();
  const Player player = rig().player_of(seat);
  const Actor body = spawn(pawn, kFar), camera = spawn(flag, -kFar);
  player.possess(body);
  step();
  EXPECT_TRUE(seat->find(body.id()) && !seat->find(camera.id()));
  player.view_from(camera.id());
  step();
  EXPECT_TRUE(!seat->find(body.id()) && seat->find(camera.id()));
  player.view_from_pawn();
  step();
  body.deactivate();
  step();
  EXPECT_EQ(player.viewpoint(), kFar);
  EXPECT_EQ(seat.story(body.id()), "spawn remove:out_of_view enter remove:released");
}

TEST_F(View, DoesNotFlickerWhenTheViewerOrTheActorHoversAtItsEdge) {
  Seat& seat = join();
  const Player player = rig().player_of(seat);
  const Actor actor = spawn(pawn);
  const auto hover_outwards = [&](const std::function<void(Vec3)>& place) {
    for (int i = 0; i < 1000; ++i) {
      place({static_cast<float>(i) / 4 + static_cast<float>(i % 2), 0, 0});
      step();
    }
    place({});
    step();
  };
  hover_outwards([&](Vec3 position) { player.view_from(position); });
  hover_outwards([&](Vec3 position) { actor.set_position(position); });
  EXPECT_EQ(seat.story(actor.id()), "spawn remove:out_of_view enter remove:out_of_view enter");
}

TEST_F(View, CrossingCellsOnABadLinkIsNeitherARemoveNorAnActivate) {
  config.settings.cell_size = 10;
  Seat& seat = join(kBadLink);
  const auto actors = spawn_crowd(pawn, 20);
  for (const Actor& actor : actors) spawn_on(actor);
  ASSERT_TRUE(settle());
  for (std::size_t i = 0; i < 600; ++i) {
    actors[i % actors.size()].set_position(anywhere());
    actors[i * 7 % 3].set_position(anywhere());
    step();
  }
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat.count(EventKind::activate), 40U);
  EXPECT_EQ(seat.count(EventKind::remove), 0U);
  EXPECT_TRUE(mirrors(seat, pawn));
}

TEST_F(View, AnActorThatEndsAsItCrossesOutOfViewStillSaysWhy) {
  Seat& seat = join();
  const Actor actor = spawn(pawn);
  const Actor hat = spawn_on(actor);
  step();
  actor.set_position(kFar);
  actor.deactivate();
  step();
  EXPECT_EQ(seat.story(actor.id()), "spawn remove:released");
  EXPECT_EQ(seat.story(hat.id()), "spawn remove:parent_slept");
}

}  // namespace
}  // namespace tidepool::testing
