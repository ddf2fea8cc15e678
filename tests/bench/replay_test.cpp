// That the yardstick's check can fail, and what it finds with the default settings. Nothing here is timed.
#include "tests/bench/replay.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>

#include "tests/bench/fastarray_run.hpp"
#include "tests/bench/motions.hpp"
#include "tests/bench/trace_stream.hpp"

namespace tidepool::bench {
namespace {

class Yardstick : public ::testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(trace); }

  /// Two clients and a hundred actors that go round in circles. If `churning`, they stand still and are replaced
  /// instead.
  void write_trace(bool churning = false) const {
    constexpr std::uint32_t kActors = 100, kTicks = 90;
    std::ofstream file(trace, std::ios::binary);
    const auto write = [&](const auto& data) { file.write(reinterpret_cast<const char*>(&data), sizeof data); };
    write(yardstick::Header{{'T', 'R', 'C', '1'}, 30, kTicks, 30, 2, kActors + kTicks, 100, 0});
    for (std::uint32_t tick = 0; tick < kTicks; ++tick) {
      for (std::uint32_t id = 0; id < kActors && (tick == 0 || !churning); ++id) {
        const float angle = static_cast<float>(id) + static_cast<float>(tick) / 20;
        write(yardstick::Record{tick == 0 ? yardstick::kActivate : yardstick::kMove, id, yardstick::kEnemy,
                                9 * std::cos(angle), 9 * std::sin(angle), 0, angle, 50});
      }
      if (churning && tick > 0)
        write(yardstick::Record{yardstick::kDeactivate, 2 + tick, yardstick::kEnemy, 0, 0, 0, 0, 50});
      write(yardstick::Record{});
    }
  }

  std::string trace = ::testing::TempDir() + "tidepool-" + std::to_string(getpid()) + ".trace";
};

TEST_F(Yardstick, FindsASoundMirrorFresh) {
  write_trace();
  const Figures figures = *replay({.trace = trace});
  EXPECT_EQ(figures.fresh_share, 1);
  EXPECT_GT(figures.max_error_m, 0.005);
  EXPECT_LE(figures.max_error_m, 0.01);
  EXPECT_GT(figures.join_bytes, 1000U);
}

TEST_F(Yardstick, NoticesALateMirror) {
  write_trace();
  EXPECT_LT(replay({.trace = trace, .budget = 1000})->fresh_share, 0.5);
}

TEST_F(Yardstick, NoticesACoarseMirror) {
  write_trace();
  const Figures figures = *replay({.trace = trace, .position_precision = 0.02F});
  EXPECT_LT(figures.fresh_share, 0.9);
  EXPECT_GT(figures.max_error_m, 0.015);
}

TEST_F(Yardstick, NoticesAnActorThatIsHeldAfterItsDeactivation) {
  write_trace(true);
  EXPECT_EQ(replay({.trace = trace})->fresh_share, 1);
  EXPECT_LT(replay({.trace = trace, .loss = 0.3})->fresh_share, 1);
}

TEST_F(Yardstick, FindsTheSameMirrorOverUdpWithEncryptionAndHeadersOnTop) {
  write_trace();
  const auto figures = replay_udp({.trace = trace});
  ASSERT_TRUE(figures) << figures.error().message;
  EXPECT_EQ(figures->fresh_share, 1);
  EXPECT_NEAR(figures->bytes_per_client_tick, replay({.trace = trace})->bytes_per_client_tick, 2);
  EXPECT_GE(figures->udp->wire_bytes_per_client_tick, figures->bytes_per_client_tick + 19 + 28);
}

TEST_F(Yardstick, AnyMotionIsMirroredInFewerBytesThanTheFastArrays) {
  for (const std::string& motion : motion_names()) {
    ASSERT_TRUE(bench::write_trace({.motion = motion, .clients = 1, .movers = 200, .ticks = 120}, trace));
    const Figures figures = *replay({.trace = trace});
    EXPECT_EQ(figures.fresh_share, 1) << motion;
    EXPECT_LT(figures.bytes_per_client_tick, fastarray_bytes(trace)) << motion;
  }
}

TEST_F(Yardstick, RefusesATraceThatIsCutShort) {
  write_trace();
  std::filesystem::resize_file(trace, 500 * sizeof(yardstick::Record));
  EXPECT_EQ(replay({.trace = trace}).error().message, trace + ": ends before its last tick");
}

TEST_F(Yardstick, TheDefaultBudgetCarriesTheArenaWithoutDelay) {
  ASSERT_EQ(std::system(("'" TIDEPOOL_MAKE_TRACE "' arena '" + trace + "'").c_str()), 0);
  EXPECT_EQ(replay({.trace = trace, .budget = std::nullopt})->fresh_share, 1);
}

}  // namespace
}  // namespace tidepool::bench
