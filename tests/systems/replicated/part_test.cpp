// Character parts on the server and on the wire.
#include "tests/systems/replicated/fixture.hpp"

namespace tidepool::testing {
namespace {

using PartLists = Replicated;

TEST_F(PartLists, APartReachesClientsWithItsClassSocketAndCollisionAndTheServerSpawnsNothing) {
  Seat& seat = join(kBadLink);
  const Actor actor = spawn(hero);
  const CharacterPart helmet{"Helmet", "head", PartCollision::own};
  const ItemId id = *world().parts().add(actor.id(), helmet);
  ASSERT_TRUE(settle());
  const ItemView item = seat->find(actor.id())->parts()[0];
  EXPECT_EQ(item.id(), id);
  EXPECT_EQ(item.part(), helmet);
  EXPECT_EQ(item.part_class()->asset, "/Game/Helmet");
  EXPECT_EQ(world().parts().of(actor.id())[0].part, helmet);
  EXPECT_EQ(seat.count(EventKind::activate), 1U);
}

TEST_F(PartLists, APartWithNoClassStaysListed) {
  Seat& seat = join(kBadLink);
  const Actor actor = spawn(hero);
  ASSERT_TRUE(world().parts().add(actor.id(), {.socket = "hand"}) && settle());
  const ItemView item = seat->find(actor.id())->parts()[0];
  EXPECT_EQ(item.part_class(), nullptr);
  EXPECT_EQ(item.part(), (CharacterPart{"", "hand", PartCollision::none}));
}

TEST_F(PartLists, AddingSaysWhyItCannot) {
  Parts& parts = world().parts();
  const ActorId id = spawn(hero).id();
  EXPECT_TRUE(mentions(parts.add(id, {"Helmit"}).error().message, {"did you mean \"Helmet\""}));
  EXPECT_TRUE(mentions(parts.add(id, {"Cap", "foot"}).error().message, {"no socket \"foot\""}));
  EXPECT_TRUE(mentions(parts.add(spawn(pawn).id(), {"Cap"}).error().message, {"parts = true"}));
  EXPECT_EQ(failure(parts.add({}, {"Cap"})), ErrorCode::stale_id);
  EXPECT_FALSE(parts.remove(*world().find(id)->list(things).add({})));
  for (std::uint32_t i = 0; i < limits::kMaxParts; ++i) ASSERT_TRUE(parts.add(id, {"Cap"}));
  EXPECT_EQ(failure(parts.add(id, {"Cap"})), ErrorCode::limit_reached);

  const Player player = *world().add_player("bot");
  EXPECT_TRUE(mentions(parts.want(player.id(), {"Cap", "foot"}).error().message, {"socket \"foot\""}));
  for (std::uint32_t i = 0; i < limits::kMaxParts; ++i) ASSERT_TRUE(parts.want(player.id(), {"Gun"}));
  EXPECT_EQ(failure(parts.want(player.id(), {"Gun"})), ErrorCode::limit_reached);
  player.possess(*world().find(id));
  EXPECT_EQ(parts.of(id).size(), 2 * limits::kMaxParts);
}

TEST_F(PartLists, ASwapInOneTickIsARemoveThenAnAddAndAChangeIsAChange) {
  Seat& seat = join(kBadLink);
  const ActorId id = spawn(hero).id();
  ItemId worn = *world().parts().add(id, {"Helmet"});
  ASSERT_TRUE(settle());
  Log& log = listen(seat);
  world().parts().remove(worn);
  worn = *world().parts().add(id, {"Cap"});
  ASSERT_TRUE(settle());
  EXPECT_THAT(take(log),
              ElementsAre("$parts removed [Helmet] of 1", "$parts added [Cap] of 1", "$parts received of 1"));
  ASSERT_TRUE(world().parts().change(worn, {"Gun"}) && settle());
  EXPECT_THAT(log, ElementsAre("$parts changed [Gun] of 1", "$parts received of 1"));
}

TEST_F(PartLists, ObserversHearOncePerTickAndNotOfAQuietClearOrAPartWithNoClass) {
  Seat& seat = join();
  Parts& parts = world().parts();
  const ActorId id = spawn(hero).id();
  int heard = 0;
  std::vector<bool> quiet;
  const auto on_server = parts.on_change([&](Actor actor) { heard += actor.id() == id ? 1 : 100; });
  const auto on_client = seat->on_list(
      parts_list(hero), {.removed = [&](const Event& batch) { quiet.push_back(batch.items[0].cleared_quietly()); }});
  for (const Observers observers : {Observers::tell, Observers::skip}) {
    ASSERT_TRUE(parts.add(id, {"Cap"}) && parts.add(id, {"Gun"}));
    step();
    parts.clear(id, observers);
    step();
  }
  ASSERT_TRUE(parts.add(id, {}));
  step();
  EXPECT_EQ(heard, 3);
  EXPECT_THAT(quiet, ElementsAre(false, true));
}

TEST_F(PartLists, CombinedTagsChooseTheFirstBodyRuleThatFitsOnBothSides) {
  Seat& seat = join(kBadLink);
  const ActorId id = spawn(hero).id();
  for (const auto& [name, style] : {std::pair{"Gun", "Plain"}, {"Helmet", "Heavy"}, {"Cap", "Painted"}}) {
    ASSERT_TRUE(world().parts().add(id, {name}) && settle());
    EXPECT_EQ(world().parts().body_style(id), style);
    EXPECT_EQ(seat->find(id)->body_style(), style);
  }
  const Manifest& manifest = world().manifest();
  EXPECT_EQ(tag_names(manifest, seat->find(id)->part_tags()), manifest.tags);
  EXPECT_THAT(tag_names(manifest, seat->find(id)->part_tags("Cosmetic.Color")), ElementsAre("Cosmetic.Color.Red"));
  EXPECT_THAT(tag_names(manifest, world().parts().tags(id, "Sound")), ElementsAre("Sound.Metal"));
  EXPECT_TRUE(world().parts().tags(id, "Cos").empty());
}

TEST_F(PartLists, WantedPartsSurviveARespawnAndNeverStayOnARecycledPawn) {
  Seat& seat = join(kBadLink);
  const Player player = rig().player_of(seat);
  ASSERT_TRUE(world().parts().want(player.id(), {"Helmet", "head"}));
  const Actor first = spawn(ghost);
  player.possess(first);
  EXPECT_EQ(world().parts().of(first.id())[0].part, CharacterPart{"Helmet"});
  ASSERT_TRUE(settle());
  first.deactivate();
  const Actor recycled = spawn(ghost);
  const Actor second = spawn(hero);
  player.possess(second);
  ASSERT_TRUE(settle());
  EXPECT_THAT(seat->find(recycled.id())->parts(), IsEmpty());
  ASSERT_EQ(seat->pawn()->parts().size(), 1U);
  EXPECT_EQ(seat->pawn()->parts()[0].part(), (CharacterPart{"Helmet", "head"}));
}

TEST_F(PartLists, WantedPartsLeaveAPawnThatIsGivenUpAndItsOwnStay) {
  Parts& parts = world().parts();
  const Player player = *world().add_player("one");
  const Player thief = *world().add_player("two");
  const Actor first = spawn(hero);
  const Actor second = spawn(hero);
  const auto count = [&](const Actor& actor) { return parts.of(actor.id()).size(); };
  ASSERT_TRUE(parts.add(first.id(), {"Gun"}) && player.possess(first));
  const WantedPartId cap = *parts.want(player.id(), {"Cap"});
  const ItemId worn = parts.worn(player.id(), cap);
  EXPECT_EQ(parts.of(first.id())[1].id, worn);
  player.possess(first);
  EXPECT_EQ(parts.worn(player.id(), cap), worn);
  player.possess(second);
  EXPECT_EQ(count(first), 1U);
  EXPECT_EQ(count(second), 1U);
  thief.possess(second);
  EXPECT_EQ(count(second), 0U);
  EXPECT_FALSE(parts.worn(player.id(), cap));
  player.possess(first);
  EXPECT_TRUE(parts.unwant(player.id(), cap));
  EXPECT_FALSE(parts.unwant(player.id(), cap));
  EXPECT_EQ(count(first), 1U);
}

TEST_F(PartLists, APlayerDoesNotInheritTheWantsOfOneThatLeft) {
  config.settings.max_players = 1;
  const Player first = *world().add_player("one");
  ASSERT_TRUE(world().parts().want(first.id(), {"Cap"}));
  first.kick("bye");
  step();
  const Actor actor = spawn(hero);
  world().add_player("two")->possess(actor);
  EXPECT_THAT(world().parts().of(actor.id()), IsEmpty());
}

}  // namespace
}  // namespace tidepool::testing
