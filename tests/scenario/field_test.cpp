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
  /// Whether the write fails, is counted, and leaves the field as it was.
  template <class T>
  bool rejects(Field<T> field, const std::type_identity_t<T>& value) {
    const Actor actor = spawn(part);
    const T was = actor.get(field);
    const std::uint64_t before = world().stats().rejected_writes;
    return !actor.set(field, value) && actor.get(field) == was && world().stats().rejected_writes == before + 1;
  }
  std::uint64_t clamped() { return world().stats().clamped_writes; }
};

TEST_F(Fields, WholeNumbersArriveExactlyOrAreRejected) {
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
  EXPECT_TRUE(rejects(level, 6));
  EXPECT_TRUE(rejects(level, std::numeric_limits<int>::min()));
  EXPECT_TRUE(rejects(stance, static_cast<Stance>(9)));
}

TEST_F(Fields, FloatsArriveWithinTheirPrecisionOrAreRejected) {
  const auto exact = schema.field<float>(part, "exact", {.precision = 0});
  const auto heat = schema.field<float>(part, "heat", {.min = -10, .max = 10, .precision = 0.1});
  const auto aim = schema.field<Angle>(part, "aim");
  const auto push = schema.field<Vec3>(part, "push", {.min = -2, .max = 2, .precision = 0.01});
  EXPECT_EQ(across(exact, 1.2345678e-20F), 1.2345678e-20F);
  EXPECT_NEAR(across(heat, 3.14F), 3.14, 0.1);
  EXPECT_NEAR(across(aim, {degrees(200)}).radians, degrees(-160), degrees(1));
  EXPECT_LE(gap(across(push, {0.123F, -1.999F, 2}), {0.123F, -1.999F, 2}), 0.01F);
  EXPECT_EQ(across(heat, 10.04F), 10);
  EXPECT_TRUE(rejects(heat, 10.06F));
  EXPECT_TRUE(rejects(exact, kNan));
  EXPECT_TRUE(rejects(exact, std::numeric_limits<float>::infinity()));
  EXPECT_TRUE(rejects(aim, {kNan}));
  EXPECT_TRUE(rejects(push, {1, 1, 9}));
}

TEST_F(Fields, TextAndBytesArriveWholeOrAreRejected) {
  const auto label = schema.field<std::string>(part, "label", {.max_length = 4});
  const auto blob = schema.field<Bytes>(part, "blob", {.max_length = 3});
  EXPECT_EQ(across(label, "caf"), "caf");
  EXPECT_EQ(across(blob, {0, 255, 0}), (Bytes{0, 255, 0}));
  EXPECT_TRUE(rejects(label, "caf\xc3\xa9"));
  EXPECT_TRUE(rejects(label, "a\xff"));
  EXPECT_TRUE(rejects(blob, {1, 2, 3, 4}));
}

TEST_F(Fields, ThatSaturateTakeTheNearestValueIfThereIsOne) {
  const auto level = schema.field<int>(part, "level", {.min = -5, .max = 5, .saturate = true});
  const auto push = schema.field<Vec3>(part, "push", {.min = -2, .max = 2, .saturate = true});
  const auto label = schema.field<std::string>(part, "label", {.max_length = 4, .saturate = true});
  const auto blob = schema.field<Bytes>(part, "blob", {.max_length = 3, .saturate = true});
  EXPECT_EQ(across(level, 6), 5);
  EXPECT_EQ(across(push, {-9, 1, 9}), (Vec3{-2, 1, 2}));
  EXPECT_EQ(across(label, "caf\xc3\xa9"), "caf");
  EXPECT_EQ(across(blob, {1, 2, 3, 4}), (Bytes{1, 2, 3}));
  EXPECT_EQ(clamped(), 4U);
  EXPECT_TRUE(rejects(push, {1, kNan, 1}));
  EXPECT_TRUE(rejects(label, "a\xff"));
}

TEST_F(Fields, ATimerThatSaturatesRunsDownToZero) {
  const auto left = schema.world_field<float>("left", {.min = 0, .max = 9, .initial = 0.25F, .saturate = true});
  rig().rules.ticking = [&] { EXPECT_TRUE(world().set(left, world().get(left) - world().dt())); };
  step(kSecond);
  EXPECT_EQ(world().get(left), 0);
}

TEST_F(Fields, OnlyNumbersAndTextCanSaturateAndBothSidesMustAgree) {
  Schema other;
  other.field<int>(other.pool("Flag"), "charge", {.max = 100, .initial = 7, .saturate = true});
  EXPECT_TRUE(mentions(rig().join({}, {}, &other)->disconnect_reason()->message, {"charge", "saturating"}));
  schema.field<bool>(part, "on", {.saturate = true});
  EXPECT_TRUE(mentions(resolve(config, schema).error().message, {"\"on\"", "saturate does not apply to type bool"}));
}

TEST_F(Fields, TheLogNamesEachDeclarationOnceHoweverOftenItIsMisused) {
  const auto label = schema.field<std::string>(pawn, "label");
  const auto moves = schema.list<Move>(pawn, "moves", {{&Move::number, "number", {.max = 9}}});
  const auto moved = schema.server_event<Move>("moved", {{&Move::x, "x", {.min = -0.1, .max = 0.1}}});
  std::vector<std::string> log;
  Rig logged(schema, config, 1, {.log = [&](std::string_view line) { log.emplace_back(line); }});
  World& game = logged.world();
  for (int again = 0; again < 3; ++again) {
    const Actor actor = *game.activate(pawn);
    EXPECT_FALSE(actor.set(health, -50) || actor.set_value("health", std::int64_t{101}));
    EXPECT_FALSE(actor.set(label, std::string(40, 'a')));
    EXPECT_FALSE(actor.set_position({1500, 0, 0}) || game.activate(pawn, {.transform = {.position = {0, 1500, 0}}}));
    EXPECT_FALSE(actor.list(moves).add({.number = 10}));
    EXPECT_FALSE(game.send(moved, {.x = 0.3F}));
    EXPECT_FALSE(game.set(phase, 10));
    EXPECT_FALSE(actor.set(charge, 1));
    EXPECT_FALSE(actor.set_value("helth", std::int64_t{1}));
    EXPECT_FALSE(game.add_player(std::string(64, 'a')));
    logged.step();
  }
  const std::vector<std::string> expected{
      R"(field "health" of pool "Pawn" is -50, expected a whole number from 0 to 100: widen it, or declare it with sat)",
      R"(field "label" of pool "Pawn" is 40 bytes long, expected at most 32)",
      R"(the position of pool "Pawn" is [1500, 0, 0], expected a point from [-1000, -1000, -1000] to [1000, 1000, 1)",
      R"(member "number" of list "moves" of pool "Pawn" is 10)",
      R"(member "x" of event "moved" is 0.3, expected a value from -0.1 to 0.1)",
      R"(field "phase" of the world is 10)",
      R"(field "charge" of pool "Flag" is not a field of pool "Pawn")",
      R"(pool "Pawn" has no field "helth")",
      "the name of players is 64 bytes long, expected at most 63"};
  ASSERT_EQ(log.size(), expected.size());
  for (std::size_t i = 0; i < log.size(); ++i) EXPECT_TRUE(mentions(log[i], {expected[i]}));
  EXPECT_EQ(game.stats().rejected_writes, 33U);
}

TEST_F(Fields, OneRejectedMemberChangesNoneOfAnItem) {
  const auto moves = schema.list<Move>(pawn, "moves", {{&Move::x, "x"}, {&Move::number, "number", {.max = 9}}});
  const ListRef<Move> list = spawn(pawn).list(moves);
  const ItemId item = *list.add({1, 2});
  EXPECT_FALSE(list.change(item, {3, 10}));
  EXPECT_EQ(list.get(item)->x, 1);
  EXPECT_EQ(failure(list.add({3, 10})), ErrorCode::invalid_argument);
  EXPECT_EQ(list.size(), 1U);
}

TEST_F(Fields, ARejectedActivationRecyclesNothing) {
  const PoolId one = schema.pool("One", {.size = 1, .max = 1, .when_full = WhenFull::recycle});
  const Actor first = spawn(one);
  EXPECT_EQ(failure(world().activate(one, {.transform = {.position = {1500, 0, 0}}})), ErrorCode::invalid_argument);
  EXPECT_EQ(failure(world().activate(one, {.velocity = {kNan, 0, 0}})), ErrorCode::invalid_argument);
  EXPECT_TRUE(first.active());
}

TEST_F(Fields, TagsAndIdsArrive) {
  const auto look = schema.field<TagSet>(part, "look");
  const auto wearer = schema.field<ActorId>(part, "wearer");
  const auto maker = schema.field<PlayerId>(part, "maker");
  TagSet tags = *make_tags(world().manifest(), {"Body.Heavy"});
  const TagSet seen = across(look, tags);
  EXPECT_EQ(tag_names(world().manifest(), seen), std::vector<std::string>{"Body.Heavy"});
  tags.insert(200);
  EXPECT_TRUE(rejects(look, tags));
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

TEST_F(Fields, ATeamGivenAtActivationLastsForThatEntity) {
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
