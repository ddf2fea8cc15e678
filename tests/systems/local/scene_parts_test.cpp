// Character parts as instances on a client.
#include "tests/systems/local/show.hpp"

namespace tidepool::testing {
namespace {

class SceneParts : public Show {
 protected:
  /// With a hero, whose object is number 1.
  Actor stage(const LinkFaults& faults = kBadLink) {
    const Actor actor = spawn(hero);
    watch(faults);
    later();
    return actor;
  }
  /// What the engine has been told once everything has arrived.
  std::string later() {
    frames(2 * kSecond);
    return engine.calls();
  }
  /// Holds each hero in view, and its parts, to the server's. Returns how many objects they have.
  std::size_t check_heroes() {
    std::size_t objects = 0;
    for (const Actor actor : world().actors(hero)) {
      if (!seat->client.find(actor.id())) continue;
      EXPECT_EQ(object(actor.id()).parent, actor.parent() ? scene->object_of(actor.parent()->id()) : 0);
      ++objects;
      for (const auto& [id, what] : world().parts().of(actor.id())) {
        if (what.part_class.empty()) continue;
        EXPECT_EQ(object(id).asset, "/Game/" + std::string(what.part_class));
        EXPECT_EQ(object(id).parent, scene->object_of(actor.id()));
        ++objects;
      }
    }
    return objects;
  }
};

TEST_F(SceneParts, AnInstanceIsAttachedOnAddAndGoesOnRemove) {
  const Actor actor = stage();
  const ItemId hat = wear(actor, {"Hat", "head", PartCollision::own});
  EXPECT_EQ(later(), "create2 attach2 place2 show2");
  EXPECT_EQ(object(hat).kind, ObjectKind::part);
  EXPECT_EQ(object(hat).parent, 1);
  EXPECT_EQ(object(hat).socket, "head");
  EXPECT_EQ(object(hat).collision, PartCollision::own);
  EXPECT_LE(gap(object(hat).placement.world.position, kNear + Vec3{0, 0, 2}), kCentimetre);
  world().parts().remove(hat);
  EXPECT_EQ(later(), "hide2");
  const ItemId next = wear(actor, {"Hat"});
  later();
  EXPECT_EQ(scene->object_of(next), 2);
  EXPECT_EQ(object(next).collision, PartCollision::none);
  EXPECT_EQ(part_notices, 3);
}

TEST_F(SceneParts, AChangeTakesOneInstanceAwayAndBringsAnother) {
  const ItemId slot = wear(stage(), {"Hat", "head"});
  later();
  ASSERT_TRUE(world().parts().change(slot, {"Gun", "hand"}));
  EXPECT_EQ(later(), "hide2 create3 attach3 place3 show3");
  EXPECT_EQ(object(slot).asset, "/Game/Gun");
  EXPECT_EQ(part_notices, 2);
}

TEST_F(SceneParts, APartWithNoClassSpawnsNothingAndNobodyHears) {
  const Actor actor = stage();
  const ItemId empty = wear(actor, {"", "head"});
  EXPECT_EQ(later(), "");
  EXPECT_EQ(seat->client.find(actor.id())->parts().size(), 1);
  world().parts().remove(empty);
  EXPECT_EQ(later(), "");
  EXPECT_EQ(part_notices, 0);
}

TEST_F(SceneParts, ObserversHearOnceForABatchWithTheBodyStyleAtHand) {
  const Actor actor = stage();
  const ItemId gun = wear(actor, {"Gun", "hand"});
  later();
  std::string seen;
  const auto heard = scene->on_parts_changed([&](ActorView view) {
    seen += view.body_style();
    for (const std::string& tag : tag_names(*seat->client.manifest(), view.part_tags("Cosmetic.Hat")))
      seen += " " + tag;
    for (const ItemView& item : view.parts()) EXPECT_TRUE(object(item.id()).shown);
  });
  world().parts().remove(gun);
  wear(actor, {"Hat", "head"});
  wear(actor, {"Armour"});
  later();
  EXPECT_EQ(seen, "Heavy Cosmetic.Hat");
}

TEST_F(SceneParts, AQuietClearTakesTheInstancesAndTellsNobody) {
  const Actor actor = stage();
  for (const Observers observers : {Observers::skip, Observers::tell}) {
    wear(actor, {"Hat", "head"});
    wear(actor, {"Armour"});
    later();
    part_notices = 0;
    world().parts().clear(actor.id(), observers);
    later();
    EXPECT_EQ(scene->pools().stats().active, 1);
    EXPECT_EQ(part_notices, observers == Observers::tell ? 1 : 0);
  }
}

TEST_F(SceneParts, PartsGoBeforeTheirPawnAndNobodyHears) {
  const Actor actor = stage({});
  wear(actor, {"Hat", "head"});
  later();
  actor.deactivate();
  EXPECT_EQ(later(), "hide2 hide1");
  EXPECT_EQ(part_notices, 1);
}

TEST_F(SceneParts, APartIsUpdatedAfterItsParent) {
  const Actor actor = stage({});
  const ItemId gun = wear(actor, {"Gun", "hand"});
  later();
  actor.set_transform({{20, 0, 0}, Quat::from_yaw(degrees(90))});
  frames();
  EXPECT_EQ(engine.calls(), "place1 place2");
  EXPECT_LE(gap(object(gun).placement.world.position, {19, 0, 1}), 3 * kCentimetre);
}

TEST_F(SceneParts, APartThatArrivesBeforeItsParentGivesOneNotification) {
  wear(stage({}), {});
  later();
  std::optional<Actor> late;
  ItemId hat;
  const auto parent = withhold([&] { late = spawn(hero); });
  rig().deliver(*seat, withhold([&] { hat = wear(*late, {"Hat", "head"}); }));
  const std::size_t known = seat->client.stats().lives;
  frames(2);
  EXPECT_EQ(seat->client.stats().lives, known + 1);
  EXPECT_EQ(engine.calls(), "");
  rig().deliver(*seat, parent);
  frames();
  EXPECT_EQ(engine.calls(), "create2 place2 show2 create3 attach3 place3 show3");
  reopen();
  EXPECT_EQ(later(), "");
  EXPECT_EQ(part_notices, 1);
}

TEST_F(SceneParts, HidingAPawnRemovesEachKnownThingOnceAndNoUnknownOne) {
  const Actor actor = stage(), unseen = spawn(hero, kFar);
  wear(unseen, {"Hat"});
  wear(actor, {"Hat", "head"});
  const ItemId gun = wear(actor, {"Gun", "hand"});
  ASSERT_TRUE(world().effects().spawn_attached(aura, {actor.id(), gun, "muzzle"}));
  later();
  int hidden = 0;
  const auto heard = scene->on_hide([&](const SceneObject& /*what*/) { ++hidden; });
  actor.hide_from(seat->client.player_id());
  unseen.deactivate();
  later();
  EXPECT_EQ(hidden, 4);
  EXPECT_EQ(scene->pools().stats().active, 0);

  actor.clear_exception(seat->client.player_id());
  later();
  EXPECT_EQ(scene->pools().stats().active, 4);
  EXPECT_EQ(scene->pools().stats().created, 4);
}

TEST_F(SceneParts, UnderChurnOverABadLinkTheSceneEndsAsTheWorldIs) {
  watch(kBadLink);
  engine.logs = false;
  Random random(3);
  const auto pick = [&](std::size_t count) { return static_cast<std::size_t>(random.between(0, 1000)) % count; };
  // The engine starts effects of its own from inside its calls.
  engine.meanwhile = [&](std::string_view call, EngineObject which) {
    if (call != "hide" || engine.at(which).kind != ObjectKind::part) return;
    EXPECT_TRUE(scene->play(spark));
  };
  std::vector<Actor> heroes = spawn_crowd(hero, 12);
  const std::array<CharacterPart, 3> kinds{{{"Hat", "head"}, {"Gun", "hand"}, {}}};
  for (int tick = 0; tick < 3000; ++tick) {
    Actor& actor = heroes[pick(heroes.size())];
    if (!actor.active()) actor = spawn(hero, anywhere());
    const auto worn = world().parts().of(actor.id());
    const ItemId some = worn.empty() ? ItemId() : worn[pick(worn.size())].id;
    const WithParent fate = pick(2) == 0 ? WithParent::stay : WithParent::sleep;
    const std::array<std::function<void()>, 9> deeds{
        [&] { (void)world().parts().add(actor.id(), kinds[pick(3)]); },
        [&] { (void)world().parts().change(some, kinds[pick(3)]); },
        [&] { world().parts().remove(pick(2) == 0 ? some : ItemId()); },
        [&] {
          (void)world().effects().spawn_attached(spark, {.actor = actor.id(), .part = some, .with_parent = fate});
        },
        [&] { (void)scene->play(spark, {.parent = actor.id(), .part = some, .with_parent = fate}); },
        [&] { (void)actor.attach(heroes[pick(heroes.size())].id(), {.with_parent = fate}); },
        [&] { actor.detach(); },
        [&] { actor.set_position(pick(3) == 0 ? kFar : kNear); },
        [&] { world().deactivate(pick(3) == 0 ? actor.id() : ActorId()); }};
    deeds[pick(deeds.size())]();
    frames();
  }
  frames(5 * kSecond);
  engine.meanwhile = {};

  const std::size_t objects = check_heroes();
  EXPECT_GT(objects, 5);
  EXPECT_EQ(scene->pools().stats().active, objects);
  EXPECT_EQ(scene->stats().waiting, 0);
}

}  // namespace
}  // namespace tidepool::testing
