// A pawn with several predicted steps of the game's own.
#include "tests/feel/play/shooting_range.hpp"

namespace tidepool::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Steps : public ShootingRange {
 protected:
  struct Button {
    bool down = false;
  };

  /// Calls `act` on each side when the button is down, at most once in ten ticks.
  void on_button(const StepOptions& options, const std::function<void(PawnStep&)>& act) {
    schema.step("act", button, options, [act](PawnStep& pawn, const Button& input) {
      std::uint32_t& wait = pawn.counters()[0];
      if ((wait > 0 && --wait > 0) || !input.down) return;
      wait = 10;
      act(pawn);
    });
  }
  Seat& begin(const GameConfig& config, const LinkFaults& link = kBadLink) {
    start(config);
    if (started) started();
    Seat& seat = join(link);
    press(seat, 2, false);
    return seat;
  }
  void press(
      Seat& seat, double seconds, bool down, const std::function<Move()>& decide = [] { return Move(); }) {
    play(seat, seconds, decide, [&] { ASSERT_TRUE(seat->control(button, {down})); });
  }

  /// The fraction of shots that hit an enemy which runs to and fro, each aimed at the place where it is drawn.
  double hit_rate(const int& hits) {
    Seat& seat = begin(game("[stock.movement]"));
    const Actor enemy = spawn(kEnemy, {6, 0, 0});
    rig->rules.ticking = [&] { enemy.set_velocity({0, world().tick() / 60 % 2 == 0 ? 5.0F : -5.0F, 0}); };
    press(seat, 1, false);
    const auto aim = [&] {
      const ActorView target = *seat->find(enemy.id());
      Vec3 at = target.render_transform().position;
      at += target.velocity() * (length(at) * lead);
      return Move{.aim = {std::atan2(at.y, at.x)}};
    };
    press(seat, 10, true, aim);
    press(seat, 1, false, aim);
    rig->rules.ticking = nullptr;
    return hits / 30.0;
  }

  std::function<void()> started;
  float lead = 0;  ///< Seconds that a shot takes for each metre.
  Input<Button> button = schema.input<Button>("button", {{&Button::down, "down"}});
  Field<int> trace = schema.field<int>(kPawn, "trace", {.max = 1000});
};

TEST_F(Steps, RunInOrderEachWithItsOwnInputAndFields) {
  const auto append = [trace = trace](PawnStep& pawn, int digit) { pawn.set(trace, pawn.get(trace) * 10 + digit); };
  schema.step("first", button, {.fields = {trace}, .moves = false},
              [=, trace = trace](PawnStep& pawn, const Button& input) {
                if (input.down && pawn.get(trace) == 0) append(pawn, 1);
              });
  schema.step("second", move, {.fields = {trace}, .moves = false},
              [=, trace = trace](PawnStep& pawn, const Move& input) {
                if (input.jump && pawn.get(trace) == 1) append(pawn, 2);
              });
  schema.step("third", move, {.moves = false},
              [trace = trace](PawnStep& pawn, const Move& /*input*/) { EXPECT_FALSE(pawn.set(trace, 3)); });
  Seat& seat = begin(game(kStock));
  std::vector<std::string> names;
  for (const StepDesc& step : seat->manifest()->steps) names.push_back(step.name);
  EXPECT_THAT(names, ElementsAre("stock.movement", "first", "second", "third", "stock.shooting"));

  int presses = 0;
  rig->rules.ticking = [&] {
    for (const auto& [player, input] : world().inputs(button)) presses += input.down ? 1 : 0;
  };
  const std::uint64_t corrections = seat->stats().corrections;
  press(seat, kFrame, true, [] { return Move{.jump = true}; });
  press(seat, 0.04, false);
  EXPECT_EQ(seat->predicted_pawn()->get(trace), 12);
  EXPECT_EQ(pawn_of(seat).get(trace), 0);
  press(seat, 1, false);
  EXPECT_EQ(pawn_of(seat).get(trace), 12);
  EXPECT_EQ(presses, 1);
  EXPECT_EQ(seat->stats().corrections, corrections);
}

TEST_F(Steps, AnInputThatIsNotGivenIsAtRestAndThePawnIsStillPredicted) {
  on_button({.fields = {trace}, .moves = false},
            [trace = trace](PawnStep& pawn) { pawn.set(trace, pawn.get(trace) + 1); });
  Seat& seat = begin(game(kStock));
  const std::uint64_t corrections = seat->stats().corrections;
  press(seat, kFrame, true);
  hold(seat, 2, {.x = 1});
  hold(seat, 1, {});
  EXPECT_EQ(pawn_of(seat).get(trace), 1);
  EXPECT_NEAR(pawn_of(seat).position().x, 2 * kSpeed, 0.5);
  EXPECT_EQ(seat->stats().corrections, corrections);
}

TEST_F(Steps, ARayHitsWhatWasDrawnUnlessCompensationIsOff) {
  for (const bool compensate : {true, false}) {
    const Schema before = schema;
    on_button({.hits = {"Enemy"}, .moves = false, .compensate = compensate}, [told = told](PawnStep& pawn) {
      const auto hit = pawn.ray(pawn.position, pawn.position + rotate(pawn.rotation, {50, 0, 0}));
      pawn.raise(told, {hit && hit->actor ? 1 : 0});
    });
    int hits = 0;
    Subscription counting;
    started = [&] {
      counting = world().on_raise(told, [&](Player /*player*/, const Note& note) { hits += note.number; });
    };
    const double rate = hit_rate(hits);
    EXPECT_TRUE(compensate ? rate >= 1 : rate < 0.3) << rate;
    schema = before;
  }
}

TEST_F(Steps, AProjectileIsFiredAsTheStockOneIs) {
  on_button({.activates = {kBullet}, .moves = false},
            [](PawnStep& pawn) { pawn.activate(kBullet, pawn.socket("gun")); });
  int fired = 0, hits = 0;
  std::vector<Subscription> counting;
  started = [&] {
    counting.push_back(world().combat().on_fire([&](Actor /*shooter*/, Actor /*shot*/) { ++fired; }));
    counting.push_back(world().combat().on_hit([&](const Hit& hit) { hits += hit.contact.actor ? 1 : 0; }));
  };
  lead = 1 / 40.0F;
  // The few that are in flight when it turns miss.
  EXPECT_GE(hit_rate(hits), 0.8);
  EXPECT_GE(fired, 30);
  EXPECT_EQ(world().pool_stats(kFlash)->activations, fired);
  EXPECT_EQ(rig->seats[0]->stats().predictions, 2 * fired);
  EXPECT_EQ(rig->seats[0]->stats().withdrawals, 0);
}

TEST_F(Steps, AProjectileIsDrawnWithItsGravityAndStopsAtAWall) {
  on_button({.activates = {kBullet}, .moves = false},
            [](PawnStep& pawn) { pawn.activate(kBullet, pawn.socket("gun")); });
  GameConfig config = game("[stock.movement]" + kYard);
  config.combat.projectiles[0].gravity = 10;
  Seat& seat = begin(config, kSlowLink);
  Vec3 last;
  const Subscription ending = seat->on_prediction_end(kBullet, [&](const Prediction& shot, Cause cause) {
    EXPECT_EQ(cause, Cause::blocked);
    last = shot.transform.position;
  });
  Vec3 truth;
  const Subscription landing = world().combat().on_hit([&](const Hit& hit) { truth = hit.contact.position; });
  press(seat, 0.1, true);
  press(seat, 1, false);
  EXPECT_NEAR(last.x, 10, 0.01);
  EXPECT_LT(truth.z, -0.2);
  EXPECT_NEAR(length(last - truth), 0, 0.05);
}

TEST_F(Steps, ARaisedEventReachesItsOwnerAtOnceAndEveryoneOnce) {
  on_button({.fields = {trace}, .moves = false}, [trace = trace, told = told](PawnStep& pawn) {
    pawn.set(trace, pawn.get(trace) + 1);
    pawn.raise(told, {pawn.get(trace)});
  });
  Seat& seat = begin(game(kStock));
  Seat& other = rig->join(kBadLink);
  std::vector<int> own, others;
  const Subscription hearing = seat->on_event(told, [&](ActorView about, const Note& note) {
    EXPECT_EQ(about.id(), seat->pawn()->id());
    own.push_back(note.number);
  });
  const Subscription overhearing = other->on_event(told, [&](const Note& note) { others.push_back(note.number); });
  press(seat, 2, false);
  press(seat, 0.05, true);
  EXPECT_THAT(own, ElementsAre(1));
  EXPECT_THAT(others, IsEmpty());
  // A correction replays the step, which must not raise the event again.
  pawn_of(seat).set_velocity({3, 0, 0});
  press(seat, 0.8, true);
  press(seat, 3, false);
  ASSERT_TRUE(pawn_of(seat).send(told, {77}));
  press(seat, 1, false);
  EXPECT_THAT(own, ElementsAre(1, 2, 3, 77));
  EXPECT_EQ(others, own);
}

TEST_F(Steps, ARaisedEventComesOnceWhenTheRoundTripIsShorterThanAFrame) {
  on_button({.fields = {trace}, .moves = false}, [trace = trace, told = told](PawnStep& pawn) {
    pawn.set(trace, pawn.get(trace) + 1);
    pawn.raise(told, {pawn.get(trace)});
  });
  start(game(kStock));
  Seat& seat = rig->join();
  std::vector<int> own, raised;
  const Subscription hearing = seat->on_event(told, [&](const Note& note) { own.push_back(note.number); });
  const Subscription raising =
      world().on_raise(told, [&](Player /*player*/, const Note& note) { raised.push_back(note.number); });
  for (const bool down : {false, true, false}) {
    rig->play(2, 10, [&] {
      ASSERT_TRUE(seat->control(move, {}));
      ASSERT_TRUE(seat->control(button, {down}));
    });
  }
  EXPECT_GE(raised.size(), 5U);
  EXPECT_EQ(own, raised);
}

TEST_F(Steps, TheTickAndWorldFieldsAreTheSameOnBothSides) {
  const WorldField<float> wind = schema.world_field<float>("wind", {.min = 0, .max = 10, .precision = 0.5});
  const Field<Timestamp> clock = schema.field<Timestamp>(kPawn, "clock");
  schema.movement(move, {.fields = {clock}}, [=](PawnStep& pawn, const Move& /*input*/) {
    pawn.move_by({pawn.get(wind) * pawn.dt(), 0, 0});
    pawn.set(clock, {pawn.tick()});
  });
  start(game(""));
  world().set(wind, 1.234F);
  Seat& seat = join(kBadLink);
  const std::uint64_t corrections = seat->stats().corrections;
  hold(seat, 20, {}, [&] { EXPECT_LE(world().tick() - pawn_of(seat).get(clock).tick, 17); });
  EXPECT_LE(seat->stats().corrections - corrections, 1);
  EXPECT_GT(pawn_of(seat).position().x, 20);
}

TEST_F(Steps, TheDeadTakeNoStepUnlessItAsksAndACorpseStillFalls) {
  schema.movement(move, {.activates = {kBullet}}, [](PawnStep& pawn, const Move& input) {
    pawn.walk({input.x, input.y});
    if (input.fire) pawn.activate(kBullet, {pawn.position});
  });
  on_button({.fields = {trace}, .moves = false, .while_dead = true},
            [trace = trace](PawnStep& pawn) { pawn.set(trace, 5); });
  schema.field<int>(kPawn, "health", {.max = 10, .initial = 10});
  Seat& seat = begin(game("[stock.death]\ndelay = 10" + kYard));
  const Actor pawn = pawn_of(seat);
  pawn.teleport({.position = {0, 0, 3}});
  ASSERT_TRUE(world().combat().kill(pawn.id()));
  press(seat, 2, true, [] { return Move{.x = -1, .fire = true}; });
  EXPECT_NEAR(length(pawn.position()), 0, 0.05);
  EXPECT_EQ(world().pool_stats(kBullet)->activations, 0);
  EXPECT_EQ(pawn.get(trace), 5);
}

TEST_F(Steps, WalkKeepsAKnockBack) {
  schema.movement(move, {}, [](PawnStep& pawn, const Move& input) { pawn.walk({input.x, input.y}); });
  start(game(kYard));
  Seat& seat = join({});
  rig->rules.ticking = [&] { pawn_of(seat).set_velocity({-5, 0, 0}); };
  hold(seat, 2, {});
  EXPECT_NEAR(pawn_of(seat).position().x, -10, 0.4);
}

TEST_F(Steps, StockShootingWithAnInputOfItsOwnIsPredicted) {
  Seat& seat = begin(
      game("[inputs.button]\ndown = 'bool'\n[stock.movement]\n[stock.shooting]\ninput = 'button'\nfire = 'down'"));
  press(seat, 0.05, true);
  EXPECT_EQ(seat->stats().predictions, 2);
  press(seat, 1, false);
  EXPECT_EQ(world().pool_stats(kBullet)->activations, 1);
  EXPECT_EQ(seat->stats().withdrawals, 0);
}

TEST_F(Steps, MistakesInTheirDeclarationsAreNamed) {
  const auto idle = [](PawnStep& /*pawn*/, const Button& /*input*/) {};
  const auto error = [&](int count, const StepOptions& options) {
    Schema own = schema;
    for (int i = 0; i < count; ++i) own.step("step" + std::to_string(i), button, options, idle);
    return resolve(game(""), own).error().message;
  };
  EXPECT_THAT(error(1, {.hits = {"Enemey"}}),
              HasSubstr(R"(step "step0": a name in hits is "Enemey" (did you mean "Enemy"?))"));
  EXPECT_THAT(error(9, {}), HasSubstr("the number of steps is 9"));

  Schema client = schema;
  client.step("acts", [](PawnStep& /*pawn*/, const Message& /*input*/) {});
  on_button({.activates = {kBullet}, .moves = false}, [](PawnStep& pawn) {
    EXPECT_FALSE(pawn.teleport({5, 0, 0}));
    EXPECT_FALSE(pawn.activate(kBullet, {}, {NAN, 0, 0}));
    pawn.position.x = 9;
  });
  Seat& seat = begin(game(""));
  EXPECT_THAT(rig->join({}, {}, &client)->disconnect_reason()->message, HasSubstr(R"(step "acts")"));
  press(seat, 1, true);
  EXPECT_EQ(pawn_of(seat).position().x, 0);
  EXPECT_GT(world().stats().rejected_writes, 0);
}

}  // namespace
}  // namespace tidepool::testing
