// A few dozen seeds of the simulated soak. `./dev soak` runs thousands.
#include <gtest/gtest.h>

#include <algorithm>

#include "examples/arena/arena.hpp"
#include "tidepool/soak.hpp"

namespace tidepool::testing {
namespace {

SoakReport soak_file(const std::string& file, SoakOptions options, const RulesFactory& rules = {}) {
  options.command = "./dev soak " + file;
  return *soak(*load_game(TIDEPOOL_ROOT "/" + file), rules, options);
}

constexpr std::uint32_t kShards = 2;
constexpr std::uint32_t kSeedsOfAShard = 24;

class MirrorProperty : public ::testing::TestWithParam<std::uint32_t> {};

TEST_P(MirrorProperty, KeepsEveryPromiseOverABadLink) {
  SoakReport report = soak_file("tests/soak/games/bare.toml",
                                {.seed = 1 + GetParam() * kSeedsOfAShard, .seeds = kSeedsOfAShard, .duration = 14});
  EXPECT_EQ(report.verdict(), "");
  // The run must have reached the cases that it claims to check.
  SoakCounts& counts = report.counts;
  EXPECT_GT(counts.states_compared, 200'000U);
  EXPECT_GT(
      std::min({counts.short_lives, counts.secrets_seen, counts.references_resolved, counts.items, counts.secret_items,
                counts.events, counts.one_shots, counts.client_events, counts.inputs, counts.deferred_frames}),
      200U);
  EXPECT_GT(std::min({counts.resumes, counts.crashes, counts.outages, counts.stalls, counts.matches, counts.rebuilds,
                      counts.render_time_joins}),
            0U);
  EXPECT_GT(counts.converged, 3 * kSeedsOfAShard);
  for (const Cause cause : {Cause::released, Cause::expired, Cause::recycled, Cause::cleared, Cause::parent_slept,
                            Cause::owner_left, Cause::out_of_view, Cause::missed, Cause::disconnected, game_cause(1)}) {
    EXPECT_GT(counts.removals[cause], 0U) << to_string(cause);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, MirrorProperty, ::testing::Range(0U, kShards));

// In this seed a stalled client hears in one poll of a player, and that the player left its array seconds ago.
TEST(StalledClient, KeepsAPlayerWhoIsBetweenArrays) {
  EXPECT_EQ(soak_file("tests/soak/games/bare.toml", {.seed = 683}).verdict(), "");
}

TEST(ArenaProperty, KeepsEveryPromiseWhileBotsPlay) {
  SoakReport report = soak_file("examples/arena/game/game.toml", {.seeds = 4}, arena::make_rules);
  EXPECT_EQ(report.verdict(), "");
  EXPECT_GT(report.counts.predictions, 100U);
  EXPECT_GT(report.counts.removals[Cause::killed], 0U);
}

}  // namespace
}  // namespace tidepool::testing
