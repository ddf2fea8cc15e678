// The soak as a game's own tests call it.
#include <gmock/gmock.h>

#include <set>

#include "tidepool/soak.hpp"

namespace tidepool::testing {
namespace {

using ::testing::HasSubstr;

struct Lean {
  int angle = 0;
  std::string word{};
};

/// Notes what its players send.
struct Listening : Rules {
  struct Notes {
    std::set<int> angles{};
    int shouts = 0;
  };

  explicit Listening(Notes& given) : notes(given) {}
  [[nodiscard]] Schema schema() const override { return declared; }
  void on_start(World& world) override {
    world.on_event(shout, [this](Player /*player*/, const Lean& /*event*/) { ++notes.shouts; }).keep();
  }
  void on_tick(World& world) override {
    for (const auto [player, input] : world.inputs(lean)) notes.angles.insert(input.angle);
  }

  Notes& notes;
  Schema declared;
  Input<Lean> lean = declared.input<Lean>("lean", {{&Lean::angle, "angle", {.min = -2, .max = 2}}});
  ClientEvent<Lean> shout = declared.client_event<Lean>("shout", {{&Lean::word, "word"}});
};

RulesFactory listening(Listening::Notes& notes) {
  return [&](const GameConfig& /*game*/) -> Result<std::unique_ptr<Rules>> {
    return {std::make_unique<Listening>(notes)};
  };
}

TEST(SoakLibrary, TheSameSeedGivesTheSameRunWhateverRanBefore) {
  const SoakReport three = *soak({}, {}, {.seed = 5, .seeds = 3, .duration = 3});
  const SoakReport last = *soak({}, {}, {.seed = 7, .duration = 3});
  EXPECT_EQ(three.seeds[2].fingerprint, last.seeds[0].fingerprint);
  EXPECT_NE(three.seeds[0].fingerprint, last.seeds[0].fingerprint);
  EXPECT_EQ(soak({}, {}, {.seed = 7, .duration = 3})->counts, last.counts);
}

TEST(SoakLibrary, BotsFillEveryDeclaredInputAndEvent) {
  Listening::Notes notes;
  EXPECT_EQ(soak({}, listening(notes), {.seed = 2, .workload = false})->verdict(), "");
  EXPECT_EQ(notes.angles, (std::set{-2, -1, 0, 1, 2}));
  EXPECT_GT(notes.shouts, 0);
}

TEST(SoakLibrary, AScriptPlaysInPlaceOfTheBots) {
  Listening::Notes notes;
  const auto script = [lean = Listening(notes).lean](Client& client, Random& /*random*/) {
    (void)client.control(lean, {2});
  };
  const SoakReport report =
      *soak({}, listening(notes), {.seed = 2, .duration = 3, .workload = false, .script = script});
  EXPECT_EQ(report.verdict(), "");
  EXPECT_GT(report.counts.inputs, 0U);
  EXPECT_EQ(notes.angles, std::set{2});
  EXPECT_EQ(notes.shouts, 0);
}

struct Clumsy : Rules {
  [[nodiscard]] Schema schema() const override { return declared; }
  void on_start(World& world) override {
    const Actor only = *world.activate(crate);
    for (int i = 0; i < 3; ++i) only.set(weight, 10);
    for (int i = 0; i < 2; ++i) only.set(Field<int>(crate, "absent"), 1);
    EXPECT_FALSE(world.activate(crate));
  }

  Schema declared;
  PoolId crate = declared.pool("Crate", {.size = 1, .max = 1});
  Field<int> weight = declared.field<int>(crate, "weight", {.max = 9, .saturate = true});
};

TEST(SoakLibrary, TheErrorsOfTheRulesAreCountedAndTheWorkloadsAreNot) {
  const auto rules = [](const GameConfig& /*game*/) -> Result<std::unique_ptr<Rules>> {
    return {std::make_unique<Clumsy>()};
  };
  const SoakCounts counts = soak({}, rules, {.seeds = 10, .duration = 3})->counts;
  EXPECT_EQ(counts.clamped_writes, 30U);
  EXPECT_EQ(counts.rejected_writes, 20U);
  EXPECT_EQ(counts.refused_activations, 10U);
}

struct TicketRules : Rules {
  Result<void> admit(World& /*world*/, const JoinRequest& request) override {
    return request.payload.empty() ? refuse("no ticket") : Result<void>();
  }
};

TEST(SoakLibrary, AClientThatIsRefusedFailsTheSeedUnlessItIsPrepared) {
  const std::string verdict = soak<TicketRules>({}, {.seed = 4, .duration = 1, .command = "mine"})->verdict();
  EXPECT_THAT(verdict, HasSubstr("(refused): no ticket"));
  EXPECT_THAT(verdict, HasSubstr("repeat: mine --sim --seed 4 --clients 4 --duration 1"));
  const auto bring_ticket = [](std::uint32_t /*number*/, ClientOptions& options) { options.payload = {1}; };
  EXPECT_EQ(soak<TicketRules>({}, {.seed = 4, .duration = 1, .prepare_client = bring_ticket})->verdict(), "");
}

/// Its timer changes the world until it is told to stop.
struct Restless : Rules {
  static constexpr WorldField<bool> kStopped{PoolId("$world"), "stopped"};

  [[nodiscard]] Schema schema() const override { return declared; }
  void on_match_start(World& world) override {
    if (world.get(kStopped)) return;
    world.set(beat, !world.get(beat));
    (void)world.after(0.5, [this, &world] { on_match_start(world); });
  }

  Schema declared;
  WorldField<bool> beat = declared.world_field<bool>("beat");
  WorldField<bool> stopped = declared.world_field<bool>("stopped");
};

TEST(SoakLibrary, AGameThatNeverRestsFailsUnlessItIsHeldStill) {
  SoakOptions options{.seed = 2, .clients = 1, .duration = 1, .workload = false};
  EXPECT_THAT(soak<Restless>({}, options)->verdict(), HasSubstr("hold_still"));
  options.hold_still = [](World& world) { world.set(Restless::kStopped, true); };
  EXPECT_EQ(soak<Restless>({}, options)->verdict(), "");
}

TEST(SoakLibrary, ARunLongerThanTheModelsMemoryIsStillJudged) {
  const SoakReport report = *soak({}, {}, {.seed = 3, .clients = 2, .duration = 100});
  EXPECT_EQ(report.verdict(), "");
  EXPECT_GT(report.counts.converged, 0U);
}

TEST(SoakLibrary, OptionsOutOfRangeAreNamed) {
  EXPECT_EQ(soak({}, {}, {.clients = 1001}).error().message, "clients is 1001, expected a number from 1 to 1000");
  EXPECT_THAT(soak({}, {}, {.seeds = 0}).error().message, HasSubstr("seeds is 0"));
  EXPECT_THAT(soak({}, {}, {.duration = std::nan("")}).error().message, HasSubstr("duration is nan"));
}

TEST(SoakLibrary, OverUdpTheRelayLosesPacketsAndTheMirrorsStillConverge) {
  const SoakReport report = *soak({}, {}, {.simulated = false, .seed = 2, .clients = 8, .duration = 3});
  EXPECT_EQ(report.verdict(), "");
  EXPECT_GT(report.counts.lost_packets, 0U);
  EXPECT_GT(report.counts.converged, 1U);
  EXPECT_GT(report.seeds[0].measures->peak_resident_mb, 1);
}

}  // namespace
}  // namespace tidepool::testing
