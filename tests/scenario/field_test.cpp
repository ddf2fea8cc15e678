// Every type of field, from the setter to the mirror.
#include <limits>

#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

enum class Stance : std::uint8_t { stand, crouch, prone };
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

class Fields : public Scenario {
 protected:
  Fields() { config.manifest.tags = {"Body.Heavy", "Body.Light", "Hat"}; }

  /// What a client reads after the write, which must be the same for one that saw the change and one that joins later.
  template <class T>
  T across(Field<T> field, const std::type_identity_t<T>& value) {
    Seat& seat = rig().seats.empty() ? join() : rig().seats.front();
    const Actor actor = spawn(part);
    step();
    EXPECT_TRUE(actor.set(field, value));
    step();
    T seen = seat->find(actor.id())->get(field);
    EXPECT_TRUE(join()->find(actor.id())->get(field) == seen);
    return seen;
  }
  std::uint64_t clamped() { return world().stats().clamped_writes; }
};

TEST_F(Fields, WholeNumbersArriveExactlyOrClampedAndCounted) {
  const auto on = schema.field<bool>(part, "on");
  const auto level = schema.field<int>(part, "level", {.min = -5, .max = 5});
  const auto account = schema.field<std::uint64_t>(part, "account");
  const auto stance = schema.field<Stance>(part, "stance", {.values = {"stand", "crouch", "prone"}});
  const auto since = schema.field<Timestamp>(part, "since");
  EXPECT_TRUE(across(on, true));
  EXPECT_EQ(across(level, -5), -5);
  EXPECT_EQ(across(account, ~std::uint64_t{0}), ~std::uint64_t{0});
  EXPECT_EQ(across(stance, Stance::crouch), Stance::crouch);
  EXPECT_EQ(across(since, {Tick{1} << 40}).tick, Tick{1} << 40);
  EXPECT_EQ(clamped(), 0U);
  EXPECT_EQ(across(level, 6), 5);
  EXPECT_EQ(across(level, std::numeric_limits<int>::min()), -5);
  EXPECT_EQ(across(stance, static_cast<Stance>(9)), Stance::prone);
  EXPECT_EQ(clamped(), 3U);
}

TEST_F(Fields, FloatsArriveWithinTheirPrecisionOrClampedAndCounted) {
  const auto exact = schema.field<float>(part, "exact", {.precision = 0});
  const auto heat = schema.field<float>(part, "heat", {.min = -10, .max = 10, .precision = 0.1});
  const auto aim = schema.field<Angle>(part, "aim");
  const auto push = schema.field<Vec3>(part, "push", {.min = -2, .max = 2, .precision = 0.01});
  EXPECT_EQ(across(exact, 1.2345678e-20F), 1.2345678e-20F);
  EXPECT_NEAR(across(heat, 3.14F), 3.14, 0.1);
  EXPECT_NEAR(across(aim, {degrees(200)}).radians, degrees(-160), degrees(1));
  EXPECT_LE(gap(across(push, {0.123F, -1.999F, 2}), {0.123F, -1.999F, 2}), 0.01F);
  EXPECT_EQ(clamped(), 0U);
  EXPECT_EQ(across(heat, 1e30F), 10);
  EXPECT_EQ(across(exact, kNan), 0);
  EXPECT_EQ(across(push, {-9, kNan, 9}), (Vec3{-2, 0, 2}));
  EXPECT_EQ(clamped(), 3U);
}

TEST_F(Fields, TextIsCutAtAWholeCharacterAndBytesAtTheirLength) {
  const auto label = schema.field<std::string>(part, "label", {.max_length = 4});
  const auto blob = schema.field<Bytes>(part, "blob", {.max_length = 3});
  EXPECT_EQ(across(label, "caf"), "caf");
  EXPECT_EQ(across(blob, {0, 255, 0}), (Bytes{0, 255, 0}));
  EXPECT_EQ(clamped(), 0U);
  EXPECT_EQ(across(label, "caf\xc3\xa9"), "caf");
  EXPECT_EQ(across(label, "a\xff"), "a");
  EXPECT_EQ(across(blob, {1, 2, 3, 4}), (Bytes{1, 2, 3}));
  EXPECT_EQ(clamped(), 3U);
}

TEST_F(Fields, TagsAndIdsArrive) {
  const auto look = schema.field<TagSet>(part, "look");
  const auto wearer = schema.field<ActorId>(part, "wearer");
  const auto maker = schema.field<PlayerId>(part, "maker");
  TagSet tags = *make_tags(world().manifest(), {"Body.Heavy"});
  tags.insert(200);
  const TagSet seen = across(look, tags);
  EXPECT_EQ(tag_names(world().manifest(), seen), std::vector<std::string>{"Body.Heavy"});
  EXPECT_EQ(clamped(), 1U);
  const ActorId actor = spawn(pawn).id();
  EXPECT_EQ(across(wearer, actor), actor);
  const PlayerId bot = world().add_player("bot")->id();
  EXPECT_EQ(across(maker, bot), bot);
}

TEST_F(Fields, OfAnotherPoolAreRejectedAndCounted) {
  const Actor actor = spawn(flag);
  EXPECT_FALSE(actor.set(health, 1));
  EXPECT_FALSE(actor.set(parent_field(flag), actor.id()));
  EXPECT_FALSE(actor.set_value("charge", 1.5F));
  EXPECT_EQ(world().stats().rejected_writes, 3U);
  EXPECT_EQ(actor.get(charge), 7);
}

TEST_F(Fields, OfOneTickApplyTogetherOnABadLink) {
  const auto damage = schema.field<int>(pawn, "damage", {.max = 100});
  Seat& seat = join(kBadLink);
  const Actor actor = spawn(pawn);
  int changes = 0;
  const auto hurt = seat->on_change(health, [&](ActorView view, int /*was*/, int now) {
    EXPECT_EQ(now + view.get(damage), 100);
    ++changes;
  });
  for (int hit = 1; hit <= 100; ++hit) {
    actor.set(health, 100 - hit);
    actor.set(damage, hit);
    step();
  }
  EXPECT_GT(changes, 20);
}

template <class T, class Given>
constexpr bool kTakes = requires(Actor actor, Field<T> field) { actor.set(field, Given{1}); };
static_assert(kTakes<int, int> && kTakes<float, int> && !kTakes<int, float> && !kTakes<int, double>);

TEST_F(Fields, ATeamGivenAtActivationLastsForThatLife) {
  const Actor first = *world().activate(flag, {.team = 2});
  EXPECT_EQ(first.team(), 2);
  first.deactivate();
  EXPECT_EQ(spawn(flag).team(), 0);
}

TEST_F(Fields, OfTheWorldReachEveryClient) {
  Seat& early = join();
  EXPECT_EQ(early->get(phase), 1);
  std::vector<int> changes;
  const auto changed = early->on_change(phase, [&](int was, int now) { changes.insert(changes.end(), {was, now}); });
  world().set(phase, 4);
  step();
  EXPECT_EQ(changes, (std::vector{1, 4}));
  EXPECT_EQ(join()->world_value("phase"), Value(std::int64_t{4}));
}

}  // namespace
}  // namespace tidepool::testing
