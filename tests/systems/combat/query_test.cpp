// Spatial queries: their answers, against brute force, and what they cost.
#include <limits>

#include "server/query/box_tree.hpp"
#include "server/world/world_state.hpp"
#include "tests/systems/combat/fight.hpp"

namespace tidepool::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Query : public Fight {
 protected:
  void SetUp() override { start("[pools.Giant]\nsize = 4\nshape = { radius = 9, height = 30 }\n"); }

  std::vector<ActorId> touching(Vec3 centre, float radius, const QueryFilter& filter = {}) {
    std::vector<ActorId> ids;
    queries().overlap(centre, radius, filter, [&](Actor actor) { ids.push_back(actor.id()); });
    std::ranges::sort(ids);
    return ids;
  }

  static constexpr PoolId kGiant{"Giant"};
};

TEST_F(Query, ARayGivesTheFirstSurfaceWithItsPointAndNormal) {
  spawn(kEnemy, {20, 0, 0});
  const Actor near = spawn(kEnemy, {10, 0, 0});
  const auto contact = queries().ray({0, 0, 0}, {50, 0, 0});
  ASSERT_TRUE(contact && contact->actor);
  EXPECT_EQ(contact->actor->id(), near.id());
  EXPECT_FLOAT_EQ(contact->distance, 9.5F);
  EXPECT_EQ(contact->point, (Vec3{9.5F, 0, 0}));
  EXPECT_EQ(contact->normal, (Vec3{-1, 0, 0}));
  EXPECT_FALSE(queries().ray({0, 0, 0}, {9.4F, 0, 0}));
  EXPECT_FALSE(queries().ray({0, 0.6F, 0}, {50, 0.6F, 0}));
  EXPECT_TRUE(queries().sweep({0, 0.6F, 0}, {50, 0.6F, 0}, 0.2F));
  EXPECT_EQ(queries().ray({10, 0, 0}, {10, 0, 0})->distance, 0);
}

TEST_F(Query, ACapsuleStandsUprightAboutItsPosition) {
  spawn(kPawn, {0, 0, 0}).set_rotation(Quat::from_euler(0, 1, 0));
  EXPECT_FLOAT_EQ(queries().ray({0, 0, 5}, {0, 0, -5})->point.z, 1);
  EXPECT_FLOAT_EQ(queries().ray({5, 0, -0.5F}, {-5, 0, -0.5F})->point.x, 0.5F);
  EXPECT_FALSE(queries().ray({5, 0, 1.01F}, {-5, 0, 1.01F}));
}

TEST_F(Query, TheLevelStopsARayUnlessTheFilterSaysNot) {
  const auto contact = queries().ray({190, 0, 0}, {230, 8, 0});
  ASSERT_TRUE(contact);
  EXPECT_FALSE(contact->actor);
  EXPECT_EQ(contact->point, (Vec3{200, 2, 0}));
  EXPECT_EQ(contact->normal, (Vec3{-1, 0, 0}));
  EXPECT_FALSE(queries().ray({190, 0, 0}, {230, 8, 0}, {.level = false}));
  EXPECT_FALSE(queries().ray({0, 0, -20}, {50, 0, -20}));
  EXPECT_FALSE(queries().ray({230, 0, 0}, {210, 0, 0}));
}

TEST_F(Query, FiltersByLayerByActorAndByPredicate) {
  const Actor pawn = spawn(kPawn, {1, 0, 0}), enemy = spawn(kEnemy, {2, 0, 0}), giant = spawn(kGiant, {12, 0, 0});
  spawn(kMount, {});
  EXPECT_THAT(touching({}, 5), ElementsAre(pawn.id(), enemy.id(), giant.id()));
  EXPECT_THAT(touching({}, 5, {.layers = *queries().layers({"enemy", "Giant"})}), ElementsAre(enemy.id(), giant.id()));
  EXPECT_THAT(touching({}, 5, {.layers = {}}), IsEmpty());
  EXPECT_EQ(queries().nearest({}, 5, {.ignore = pawn.id()})->id(), enemy.id());
  EXPECT_EQ(queries().nearest({}, 5, {.accept = [](Actor actor) { return actor.pool() == kGiant; }})->id(), giant.id());
  EXPECT_EQ(queries().layer_of(enemy.id()), *queries().layer("enemy"));
  EXPECT_THAT(queries().layer("enemyy").error().message, HasSubstr(R"(did you mean "enemy"?)"));
}

TEST_F(Query, AShortBufferIsFilledAndTheCountIsWhole) {
  for (int i = 0; i < 5; ++i) spawn(kEnemy, {});
  std::array<ActorId, 2> found{};
  EXPECT_EQ(queries().overlap({}, 1, found), 5U);
  EXPECT_TRUE(world().find(found[0]) && world().find(found[1]) && found[0] != found[1]);
}

TEST_F(Query, InvalidNumbersFindNothing) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const float nan = std::nanf("");
  spawn(kEnemy, {});
  EXPECT_FALSE(queries().nearest({nan, 0, 0}, 1));
  EXPECT_FALSE(queries().nearest({}, nan));
  EXPECT_FALSE(queries().nearest({}, -1));
  EXPECT_FALSE(queries().ray({}, {kInfinity, 0, 0}));
  EXPECT_FALSE(queries().sweep({}, {1, 0, 0}, nan));
  EXPECT_TRUE(queries().nearest({150, 0, 0}, kInfinity));
  EXPECT_TRUE(queries().ray({-9, 0, 0}, {1e30F, 0, 0})->actor);
}

TEST_F(Query, FindsAnActorWhereItsUnshapedAncestorsHaveJustTakenIt) {
  const Actor root = spawn(kMount, {}), middle = spawn(kMount, {}), rider = spawn(kEnemy, {50, 0, 0});
  EXPECT_THAT(touching({50, 0, 0}, 0), ElementsAre(rider.id()));
  ASSERT_TRUE(middle.attach(root.id(), {.socket = "seat", .with_parent = WithParent::stay}));
  ASSERT_TRUE(rider.attach(middle.id(), {.socket = "seat"}));
  EXPECT_THAT(touching({6, 0, 0}, 0), ElementsAre(rider.id()));
  root.set_rotation(Quat::from_yaw(kPi / 2));
  EXPECT_THAT(touching({0, 6, 0}, 0), ElementsAre(rider.id()));
  root.set_position({10, 0, 0});
  root.deactivate();
  EXPECT_THAT(touching({10, 6, 0}, 0), ElementsAre(rider.id()));
  middle.deactivate();
  EXPECT_THAT(touching({}, 500), IsEmpty());
}

TEST_F(Query, VisitorsAndPredicatesMayChangeTheWorldAndAskAgain) {
  for (int i = 0; i < 50; ++i) spawn(kEnemy, {static_cast<float>(i), 0, 0});
  const auto meddle = [&](Actor actor) {
    actor.set_position(actor.position() + Vec3{0, 1, 0});
    spawn(kEnemy, {0, 150, 0});
    return queries().nearest(actor.position(), 5).has_value();
  };
  EXPECT_EQ(touching({}, 100, {.accept = meddle}).size(), 50U);
  int visits = 0;
  queries().overlap({}, 100, {}, [&](Actor /*actor*/) {
    ++visits;
    for (const ActorId id : touching({}, 100)) world().deactivate(id);
  });
  EXPECT_EQ(visits, 1);
  EXPECT_EQ(touching({0, 150, 0}, 1).size(), 50U);
}

TEST_F(Query, ARebuiltPoolHasItsNewShapeAndOldLayersKeepTheirMeaning) {
  const LayerSet enemies = *queries().layer("enemy");
  spawn(kEnemy, {});
  ASSERT_TRUE(queries().nearest({}, 0));
  PoolDesc pool = *world().manifest().find_pool("Enemy");
  pool.shape.radius = 3;
  pool.layer = "brute";
  ASSERT_TRUE(world().rebuild_pools({&pool, 1}));
  EXPECT_FALSE(queries().nearest({}, 9));
  spawn(kEnemy, {});
  EXPECT_TRUE(queries().nearest({2.9F, 0, 0}, 0, {.layers = *queries().layer("brute")}));
  EXPECT_FALSE(queries().nearest({}, 9, {.layers = enemies}));
}

TEST_F(Query, ALayerThatNobodySearchesIsNotKeptUp) {
  const Actor enemy = spawn(kEnemy, {});
  enemy.set_velocity({1, 0, 0});
  const auto followed = [&] { return detail::Internals::entity(enemy)->watched; };
  ASSERT_TRUE(queries().nearest({}, 5));
  EXPECT_TRUE(followed());
  step(2);
  EXPECT_FALSE(queries().nearest({}, 5, {.layers = *queries().layer("player")}));
  EXPECT_FALSE(followed());
}

TEST(BoxTree, ASearchLooksAtFewBoxesHoweverLongTheCrowdHasMoved) {
  detail::BoxTree tree;
  Random random(1);
  std::vector<Vec3> places(10'000), steps(places.size());
  for (Vec3& place : places) place = {random.between(0, 400), random.between(0, 400), 0};
  for (Vec3& step : steps) step = {random.between(-0.3F, 0.3F), random.between(-0.3F, 0.3F), 0};
  for (int tick = 0; tick < 100; ++tick) {
    for (std::uint32_t i = 0; i < places.size(); ++i) {
      places[i] = places[i] + steps[i];
      tree.place(i, {places[i], places[i] + Vec3{1, 1, 1}});
    }
  }
  std::size_t boxes = 0, found = 0;
  for (const Vec3 place : places) {
    const auto misses = [&](const Bounds& box) {
      ++boxes;
      return place.x < box.min.x || place.x > box.max.x || place.y < box.min.y || place.y > box.max.y ? 1.0F : 0.0F;
    };
    tree.search(0, misses, [&](detail::BoxTree::Item /*item*/) { ++found; });
  }
  EXPECT_GE(found, places.size());
  EXPECT_LT(boxes / places.size(), 100U);
}

/// Answers by trying every actor, with geometry of its own.
class BruteForce : public Query {
 protected:
  struct Body {
    Actor actor;
    Vec3 centre;
    Shape shape;

    [[nodiscard]] float gap(Vec3 point) const {
      const float above =
          std::max(std::abs(point.z - centre.z) - std::max(shape.height / 2 - shape.radius, 0.0F), 0.0F);
      return std::hypot(point.x - centre.x, point.y - centre.y, above) - shape.radius;
    }
    /// The gap along a line is convex.
    [[nodiscard]] float least_gap(Vec3 from, Vec3 to) const {
      for (int i = 0; i < 30; ++i) {
        const Vec3 early = lerp(from, to, 1 / 3.0F), late = lerp(from, to, 2 / 3.0F);
        if (gap(early) < gap(late)) {
          to = late;
        } else {
          from = early;
        }
      }
      return gap(from);
    }
  };
  static constexpr float kTolerance = 2e-3F;

  Vec3 anywhere(float reach = 40) {
    return {random.between(-reach, reach), random.between(-reach, reach), random.between(-2, 2)};
  }
  Actor anyone() { return actors[random.below(static_cast<std::uint32_t>(actors.size()))]; }

  void change() {
    const std::uint32_t kind = random.below(100);
    if (actors.size() < 200) {
      const PoolId pool = kind < 60 ? kEnemy : std::array{kPawn, kMount, kPawn, kMount, kEnemy}[kind % 5];
      if (auto actor = world().activate(kind == 99 ? kGiant : pool, {.transform = {anywhere()}}))
        actors.push_back(*actor);
    } else if (kind < 15) {
      anyone().deactivate();
    } else if (kind < 35) {
      anyone().set_position(anywhere());
    } else if (kind < 60) {
      anyone().set_velocity(anywhere(8));
    } else if (kind < 80) {
      anyone().set_rotation(Quat::from_yaw(random.between(-3, 3)));
    } else if (kind < 92) {
      (void)anyone().attach(anyone().id(), {.offset = {anywhere(4)}, .with_parent = static_cast<WithParent>(kind % 2)});
    } else {
      anyone().detach();
    }
    std::erase_if(actors, [](const Actor& actor) { return !actor.active(); });
  }

  std::vector<Body> bodies(const std::string& layer, ActorId ignore) {
    std::vector<Body> all;
    for (const PoolDesc& pool : world().manifest().pools) {
      if (pool.layer.empty() || (!layer.empty() && pool.layer != layer)) continue;
      for (const Actor actor : world().actors(PoolId(pool.name))) {
        if (actor.id() != ignore) all.push_back({actor, actor.position(), pool.shape});
      }
    }
    return all;
  }

  void check_ball(const std::vector<Body>& all, const QueryFilter& filter) {
    const Vec3 centre = anywhere();
    const float radius = random.between(0, 15);
    const std::vector<ActorId> found = touching(centre, radius, filter);
    const std::optional<Actor> nearest = queries().nearest(centre, radius, filter);
    std::size_t known = 0;
    float least = radius + 1, chosen = least;
    for (const Body& body : all) {
      const float gap = std::max(body.gap(centre), 0.0F);
      const bool listed = std::ranges::binary_search(found, body.actor.id());
      known += listed ? 1 : 0;
      ASSERT_TRUE(listed ? gap < radius + kTolerance : gap > radius - kTolerance);
      least = std::min(least, gap);
      if (nearest && nearest->id() == body.actor.id()) chosen = gap;
    }
    ASSERT_EQ(known, found.size());
    ASSERT_EQ(nearest.has_value(), !found.empty());
    ASSERT_TRUE(!nearest || chosen < least + kTolerance);
    overlaps += found.size();
  }

  void check_sweep(const std::vector<Body>& all, const QueryFilter& filter) {
    const Vec3 from = anywhere();
    const Vec3 to = random.chance(0.2) ? from + Vec3{30, 0, 0} : anywhere();
    const float radius = random.chance(0.5) ? 0 : random.between(0, 2);
    const std::optional<Contact> contact = queries().sweep(from, to, radius, filter);
    bool met = false;
    for (const Body& body : all) {
      if (contact && contact->actor->id() == body.actor.id()) met = body.gap(contact->position) < radius + kTolerance;
      if (contact && contact->distance == 0) continue;
      ASSERT_GT(body.least_gap(from, contact ? contact->position : to), radius - kTolerance);
    }
    ASSERT_EQ(met, contact.has_value());
    contacts += met ? 1 : 0;
  }

  Random random{7};
  std::vector<Actor> actors;
  std::size_t overlaps = 0, contacts = 0;
};

TEST_F(BruteForce, AgreesWithEveryQueryWhileActorsComeGoMoveAndAttach) {
  for (int round = 0; round < 1000 && !HasFailure(); ++round) {
    for (int i = 0; i < 20; ++i) change();
    if (random.chance(0.5)) step();
    const std::string layer = std::array{"", "enemy", "player"}[random.below(3)];
    const QueryFilter filter{
        .layers = layer.empty() ? LayerSet::all() : *queries().layer(layer), .ignore = anyone().id(), .level = false};
    const std::vector<Body> all = bodies(layer, filter.ignore);
    check_ball(all, filter);
    check_sweep(all, filter);
  }
  EXPECT_GT(overlaps, 1000U);
  EXPECT_GT(contacts, 200U);
}

}  // namespace
}  // namespace tidepool::testing
